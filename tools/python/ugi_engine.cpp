#include "outback/selfplay/bots/ugi/command_queue.hpp"
#include "outback/tools/game_entries.hpp"
#include "outback/tools/python/players.hpp"

namespace outback::python {
namespace {

// The engine's end of UGI, for lines that Python reads.
class UgiEngine {
 public:
  UgiEngine(const Rules& rules, const std::string& bot, const PythonBots& bots, nb::object write)
      : server_({.games = built_in_games(),
                 .game = rules.facts().spec,
                 .bot = bot,
                 .bots = {.host_bots = host_bots(rules, bots, call_, Asked::in_line)},
                 .write = [this, say = share(std::move(write))](std::string_view lines) {
                   call_.call_back([&] { (*say)(std::string(lines)); });
                 }}) {}

  bool add(const std::string& line) {
    const WithoutGil no_gil;
    return !call_.has_failed() && queue_.add(line);
  }
  bool has_failed() const { return call_.has_failed(); }

  // It must be called, since the queue's thread may need the GIL to end.
  void finish() {
    call_.run([&] { queue_.finish(); });
  }

 private:
  Call call_;
  UgiServer server_;
  CommandQueue queue_{server_};
};

}  // namespace

void bind_ugi_engine(nb::module_& module) {
  nb::class_<UgiEngine>(module, "UgiEngine")
      .def(nb::init<const Rules&, const std::string&, const PythonBots&, nb::object>())
      .def("add", &UgiEngine::add)
      .def("has_failed", &UgiEngine::has_failed)
      .def("finish", &UgiEngine::finish);
}

}  // namespace outback::python
