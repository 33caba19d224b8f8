#pragma once

#include "outback/tools/web/open_games.hpp"
#include "outback/tools/web/searches.hpp"
#include "outback/tools/web/shelf.hpp"

namespace outback::web {

// Answers the page's questions, for the server and for a report.
class Api {
 public:
  struct Request {
    bool posted = false;
    std::string path;  // after /api/
    // The body of a POST, or the query of a GET.
    cli::Json fields = cli::Json::object();
    Abandoned abandoned = [] { return false; };
  };

  explicit Api(const cli::Arguments& arguments);

  // From any thread. Throws an InputError for a bad request.
  cli::Json answer(const Request& request);
  // The answers that a report holds, by path: every folder, with a sample of its games.
  cli::Json snapshot(std::size_t games_each, const std::function<void(double done)>& progress);

 private:
  using Route = std::span<const std::string_view>;

  cli::Json catalog() const;
  BotConfig bot(const AnyGame& game, const cli::Json& fields, const std::string& role);
  cli::Json position(const Request& request, bool analysed);
  cli::Json new_game(const cli::Json& fields);
  cli::Json in_game(const Request& request, const std::string& id, std::string_view action);
  cli::Json in_folder(const Request& request, const std::string& id, Route rest);
  cli::Json replay(const Request& request, const GameRecord& record, bool reviewed);

  const cli::Arguments& arguments_;
  Searches searches_;
  Shelf shelf_;
  OpenGames open_games_;
  std::atomic<std::uint64_t> games_started_ = 0;
};

}  // namespace outback::web
