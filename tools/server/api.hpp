#pragma once

#include "outback/engine/base/bounded_json.hpp"
#include "outback/tools/server/folder_index.hpp"
#include "outback/tools/server/open_games.hpp"
#include "outback/tools/server/searches.hpp"

namespace outback::server {

// Answers the page's questions, for the server and for a report.
class Api {
 public:
  static constexpr JsonBounds body_bounds{.depth = 8, .keys = 32};

  struct Request {
    bool posted = false;
    std::string path;  // after /api/
    // The body of a POST, or the query of a GET.
    Json fields = Json::object();
    Abandoned abandoned = [] { return false; };
  };

  explicit Api(Options options);

  // From any thread. Throws an InputError for a bad request.
  Json answer(const Request& request);
  // The answers that a report holds, by path: every folder, with a sample of its games.
  Json snapshot(std::size_t games_each, const std::function<void(double done)>& progress);

 private:
  using Route = std::span<const std::string_view>;

  Json catalog() const;
  BotConfig bot(const AnyGame& game, const Json& fields, const std::string& role);
  Json runs();
  Json versus(const std::string& id, const std::string& other_id);
  Json networks(const Json& fields);
  // Shows, analyses or plans it, as the path says.
  Json position(const Request& request);
  Json new_game(const Json& fields);
  Json in_game(const Request& request, const std::string& id, std::string_view action);
  Json in_folder(const Request& request, const std::string& id, Route rest);
  Json replay(const Request& request, const GameRecord& record, bool reviewed);

  Options options_;
  Searches searches_;
  FolderIndex folders_;
  OpenGames open_games_;
  std::atomic<std::uint64_t> games_started_ = 0;
};

}  // namespace outback::server
