#include "outback/tools/server/server.hpp"

#include <future>

#include "outback/engine/base/failure.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/tools/server/connections.hpp"
#include "outback/tools/server/page.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {
namespace {

using Handled = httplib::Server::HandlerResponse;

constexpr std::size_t largest_body = 1 << 20;

void send(httplib::Response& response, int status, const Json& body) {
  response.status = status;
  response.set_content(json_text(body), "application/json");
}

void send_error(httplib::Response& response, int status, std::string_view message) {
  send(response, status, {{"error", message}});
}

// Any port will do, since an SSH tunnel can change it.
std::string name_in(std::string_view host) {
  const auto colon = host.rfind(':');
  if (colon != std::string_view::npos && to_integer(host.substr(colon + 1)))
    host = host.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return lowercase(host);
}

// Another site can point its own name at this address, or have its visitors' browsers call here.
std::optional<std::string> foreign_part(const httplib::Request& request, const std::string& bound) {
  const std::string host = request.get_header_value("Host");
  const std::array<std::string, 5> own{"localhost", "127.0.0.1", "::1", request.local_addr,
                                       lowercase(bound)};
  if (request.get_header_value_count("Host") != 1 || std::ranges::count(own, name_in(host)) == 0)
    return "the Host " + quote(host);
  const std::string origin = request.get_header_value("Origin");
  if (request.has_header("Origin") && lowercase(origin) != "http://" + lowercase(host))
    return "the Origin " + quote(origin);
  if (request.path != "/" && request.get_header_value("Sec-Fetch-Site").ends_with("-site"))
    return "the site that sent it";
  return std::nullopt;
}

Json fields_of(const httplib::Request& request) {
  Json fields = Json::object();
  if (request.method != "POST") {
    for (const auto& [key, value] : request.params) fields[key] = value;
  } else if (!request.body.empty()) {
    fields = Api::body_bounds.parse_object(request.body, "the request");
  }
  return fields;
}

void answer(Api& api, const httplib::Request& request, httplib::Response& response) {
  try {
    send(response, 200,
         api.answer({request.method == "POST", request.matches[1], fields_of(request),
                     request.is_connection_closed}));
  } catch (const Refusal& refusal) {
    send_error(response, refusal.status, refusal.what());
  } catch (const InputError& error) {
    send_error(response, 400, error.what());
  } catch (const std::exception& error) {
    send_error(response, 500, failure_message(error));
  }
}

// For what the library turns down itself.
Handled explain(const httplib::Request& /*request*/, httplib::Response& response) {
  if (!response.body.empty()) return Handled::Unhandled;
  send_error(response, response.status,
             response.status == 413 ? formatted("the request is too large: the most is {} bytes of "
                                                "application/json",
                                                largest_body)
                                    : httplib::status_message(response.status));
  return Handled::Handled;
}

void configure(httplib::Server& server, const std::string& host) {
  server.new_task_queue = [] { return new ConnectionThreads; };
  server.set_payload_max_length(largest_body);
  server.set_tcp_nodelay(true);
  // The default is SO_REUSEPORT, under which a second server would share the port unnoticed.
  server.set_socket_options(
      [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  // So that a silent client gives up its thread.
  server.set_read_timeout(1).set_write_timeout(1);
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"X-Frame-Options", "DENY"}});
  server.set_error_handler(explain);
  server.set_pre_routing_handler(
      [host](const httplib::Request& request, httplib::Response& response) {
        const auto foreign = foreign_part(request, host);
        if (!foreign) return Handled::Unhandled;
        send_error(response, Refusal::forbidden,
                   formatted("refused: {} is not this server's", *foreign));
        return Handled::Handled;
      });
}

}  // namespace

void serve(Api& api, const std::string& host, int port, const std::function<void(int)>& listening) {
  httplib::Server server;
  configure(server, host);
  server.Get("/", [html = page_html()](const httplib::Request&, httplib::Response& response) {
    response.set_content(html, "text/html; charset=utf-8");
  });
  const auto route = [&](const httplib::Request& request, httplib::Response& response) {
    answer(api, request, response);
  };
  server.Get("/api/(.{1,200})", route).Post("/api/(.{1,200})", route);

  const int bound = port == 0                         ? server.bind_to_any_port(host)
                    : server.bind_to_port(host, port) ? port
                                                      : -1;
  if (bound < 0) {
    refuse("cannot listen on port {} of {}: it may be in use, so try another --port, or 0 for any",
           port, quote(host));
  }
  auto served = std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  server.wait_until_ready();
  listening(bound);
  const auto ends_within = [&](int ms) {
    return served.wait_for(std::chrono::milliseconds(ms)) == std::future_status::ready;
  };
  while (!ends_within(50) && !interrupt_requested) {
  }
  server.stop();
  while (!ends_within(250)) end_connections(bound);
  if (!served.get() && !interrupt_requested)
    throw std::runtime_error("the server has stopped listening");
}

}  // namespace outback::server
