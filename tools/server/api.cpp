#include "outback/tools/server/api.hpp"

#include <algorithm>

#include "outback/engine/base/text.hpp"
#include "outback/engine/base/version.hpp"
#include "outback/tools/server/frames.hpp"
#include "outback/tools/server/ladder_curves.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {
namespace {

constexpr std::int64_t page_of_games = 25;
constexpr double plan_ms = 1000;

[[noreturn]] void refuse_route(const Api::Request& request) {
  throw Refusal(Refusal::not_found,
                formatted("there is no route {} {}", request.posted ? "POST" : "GET",
                          quote("/api/" + request.path)));
}

template <class T>
T field(const Json& fields, const std::string& key, std::optional<T> fallback = std::nullopt) {
  const auto found = fields.find(key);
  if (found == fields.end() || found->is_null()) {
    if (!fallback) refuse("the request has no {}", quote(key));
    return *fallback;
  }
  try {
    return found->template get<T>();
  } catch (const Json::exception& error) {
    refuse("the request's {} is of the wrong type: {}", quote(key), error.what());
  }
}

std::string text(const Json& fields, const std::string& key,
                 std::optional<std::string> fallback = std::nullopt) {
  return field(fields, key, std::move(fallback));
}

// A position's text, which as in UGI may end with `moves` and those that were played from it.
struct PositionText {
  explicit PositionText(std::string_view written) {
    const auto mark = written.find(moves_mark);
    start = written.substr(0, mark);
    if (mark == std::string_view::npos) return;
    for (const auto move : words(written.substr(mark + moves_mark.size())))
      moves.emplace_back(move);
    require_few_moves();
  }

  void require_few_moves() const {
    if (moves.size() > most_plies)
      refuse("there are {} moves, and the most is {}", moves.size(), most_plies);
  }

  static constexpr std::string_view moves_mark = " moves ";

  std::string start;
  std::vector<std::string> moves;
};

Json list_games(std::span<const GameEntry> entries, FolderView& folder,
                std::span<const std::int64_t> numbers, std::size_t total) {
  Json games = Json::array();
  std::vector<std::string> seat_names;
  for (const std::int64_t number : numbers) {
    const GameRecord record = folder.record(number);
    if (games.empty() &&
        std::ranges::count(entries, Spec(record.game).name(), &GameEntry::name) > 0)
      seat_names = make_game(entries, record.game)->facts().cast.names;
    games.push_back({{"number", number},
                     {"sides", record.sides},
                     {"names", record.bots},
                     {"result", record.result},
                     {"end", name_of(record.ending)},
                     {"moves", record.moves.size()}});
  }
  return {{"total", total}, {"seat_names", seat_names}, {"games", games}};
}

// Those of every two runs that the page lists together, under the routes that would give them.
Json::object_t comparisons(const Json& folders, const Json& answers) {
  Json::object_t found;  // a vector, so its keys are added without a search
  for (const Json& run : folders) {
    for (const Json& other : folders) {
      if (run["kind"] != "run" || other["kind"] != "run" || run["id"] >= other["id"] ||
          run["study"] != other["study"])
        continue;
      const std::string id = run["id"];
      const std::string other_id = other["id"];
      Json compared =
          compare_runs(run["name"].get<std::string>(), answers["folders/" + id],
                       other["name"].get<std::string>(), answers["folders/" + other_id]);
      if (!compared.empty())
        found.emplace_back(formatted("folders/{}/versus/{}", id, other_id), std::move(compared));
    }
  }
  return found;
}

// Some damage is found only by reading a game. If the folder then lists fewer, this tries again.
Json without_damaged_games(FolderView& folder, const std::function<Json()>& list) {
  for (auto before = std::numeric_limits<std::size_t>::max();;) {
    try {
      return list();
    } catch (const InputError&) {
      const auto left = folder.games({}).size();
      if (left >= std::exchange(before, left)) throw;
    }
  }
}

}  // namespace

Api::Api(Options options)
    : options_(std::move(options)), searches_(options_.bots), folders_(options_) {}

Json Api::answer(const Request& request) {
  const auto route = split(request.path, '/');
  if (request.posted) {
    if (request.path == "position" || request.path == "analysis" || request.path == "plan")
      return position(request);
    if (request.path == "networks") return networks(request.fields);
    if (request.path == "games") return new_game(request.fields);
  } else {
    if (request.path == "catalog") return catalog();
    if (request.path == "folders") return folders_.list();
    if (request.path == "runs") return runs();
    if (route.size() >= 2 && route[0] == "folders")
      return in_folder(request, std::string(route[1]), Route(route).subspan(2));
  }
  if (route.size() == 3 && route[0] == "games")
    return in_game(request, std::string(route[1]), route[2]);
  refuse_route(request);
}

Json Api::catalog() const {
  Json games = Json::array();
  for (const GameEntry& entry : options_.games) {
    games.push_back({{"name", entry.name}, {"summary", entry.summary}});
  }
  return {{"version", version()}, {"games", games}, {"defined", searches_.defined_bots()}};
}

// `role` holds the bot, and `role_run` the id of any run whose network it plays.
BotConfig Api::bot(const AnyGame& game, const Json& fields, const std::string& role) {
  std::optional<std::filesystem::path> model;
  if (const std::string run = text(fields, role + "_run", ""); !run.empty()) {
    folders_.with(run, [&](FolderView& folder) {
      model = folder.model();
      if (!model) refuse("that folder holds no network");
      return Json();
    });
  }
  return searches_.bot(game, text(fields, role, house_bot(game)), model);
}

// Each run's brief, by its id.
Json Api::runs() {
  Json briefs = Json::object();
  for (const Json& listed : folders_.list()) {
    if (listed["kind"] != "run") continue;
    const std::string id = listed["id"];
    try {
      briefs[id] = folders_.with(id, [](FolderView& folder) { return folder.brief(); });
    } catch (const std::runtime_error&) {
      continue;  // its own route says what is wrong with it
    }
  }
  return briefs;
}

Json Api::versus(const std::string& id, const std::string& other_id) {
  const auto summary = [](FolderView& folder) {
    if (folder.kind() != "run") refuse("only runs are compared, and that is a {}", folder.kind());
    return folder.summary();
  };
  return compare_runs(folders_.name_of(id), folders_.with(id, summary), folders_.name_of(other_id),
                      folders_.with(other_id, summary));
}

// The runs whose network can play a game.
Json Api::networks(const Json& fields) {
  const auto game = make_game(options_.games, text(fields, "game"));
  const auto fits = [&](FolderView& folder) {
    const auto model = folder.model();
    if (!model) return Json(false);
    const Signature stored = Signature::read(TensorFile::load(*model, Model::format, false));
    return Json(stored.game == game->facts().name && stored.teams == game->facts().teams);
  };
  Json fitting = Json::array();
  for (const Json& listed : folders_.list()) {
    try {
      if (folders_.with(listed["id"], fits).get<bool>()) fitting.push_back(listed);
    } catch (const InputError&) {
      continue;  // a damaged model is not on offer
    }
  }
  return fitting;
}

Json Api::position(const Request& request) {
  PositionText from(text(request.fields, "position", "startpos"));
  const auto game = make_game(options_.games, text(request.fields, "game"), from.start);
  const auto episode = game->episode(from.start, options_.seed);
  std::ranges::move(field(request.fields, "moves", std::optional(std::vector<std::string>())),
                    std::back_inserter(from.moves));
  from.require_few_moves();
  std::string with_moves = formatted("{}{}", episode->position(), PositionText::moves_mark);
  Json played = Json::array();
  for (const std::string& move : from.moves) {
    played.push_back(move_json(*episode, move, std::nullopt));
    with_moves += join(split(episode->spelling(move), ' '), "_") + " ";
    episode->play(move);
  }
  with_moves.pop_back();
  if (request.path == "position") {
    // With hidden hands, the moves since the deal show what a seat cannot hold.
    const bool needs_moves = game->facts().hidden && !played.empty();
    return {{"game", game_json(*game)},
            {"start", from.start},
            {"text", needs_moves ? with_moves : episode->position()},
            {"house_bot", house_bot(*game)},
            {"can_plan", game->facts().can_plan},
            {"frame", frame_json(*game, *episode)},
            {"moves", played},
            {"gestures", gestures_json(*episode)}};
  }

  episode->require_decision();
  if (request.path == "plan") {
    return searches_.run(request.abandoned, [&](const std::atomic<bool>& stop) {
      const PlanLimits limits{.ms = plan_ms, .stop = &stop, .seed = options_.seed};
      return drawn_plan(*game, plan_race(*game, *episode, limits, 1));
    });
  }
  const BotConfig config = bot(*game, request.fields, "bot");
  return searches_.run(request.abandoned, [&](const std::atomic<bool>& stop) {
    Budget budget = config.budget;
    budget.stop = &stop;
    budget.analyse = true;
    const auto analyst = game->bot(config);
    analyst->new_game({episode->turn(), hash_of(options_.seed, Stream::bot) & most_bot_seed});
    const auto started = Clock::now();
    const Analysis analysis = analyst->analyse(*episode, budget);
    Json object = drawn_analysis(*episode, analysis, seconds_since(started),
                                 text(request.fields, "played", ""));
    object["holdings"] = Json::array();
    for (const auto& [seat, card, chance] : episode->display().holdings()) {
      object["holdings"].push_back(
          {{"seat", seat}, {"card", std::string{card}}, {"chance", figure(chance)}});
    }
    return object;
  });
}

// The seed is the server's alone, since the cards follow from it.
Json Api::new_game(const Json& fields) {
  const PositionText from(text(fields, "position", "startpos"));
  const auto game = make_game(options_.games, text(fields, "game"), from.start);
  const BotConfig rival = bot(*game, fields, "bot");
  const auto seat = field<double>(fields, "seat", 0);
  const std::uint64_t seed = hash_of(options_.game_seed, Stream::opening, games_started_++);
  const bool is_random = field<bool>(fields, "random_opening", false);
  auto start = is_random ? game->opening(seed) : game->episode(from.start, seed);
  if (!is_random) {
    for (const std::string& move : from.moves) start->play(move);
  }
  const std::string id = open_games_.add(
      HumanGame({.game = game,
                 .start = std::move(start),
                 .seed = seed,
                 .seat = static_cast<Seat>(
                     parse_integer("the seat", formatted("{}", seat), 0, game->facts().seats - 1)),
                 .rival = rival,
                 .partner = fields.contains("partner") ? bot(*game, fields, "partner") : rival}));
  return open_games_.with(id,
                          [&](HumanGame& human_game) { return human_game_json(id, human_game); });
}

Json Api::in_game(const Request& request, const std::string& id, std::string_view action) {
  const auto is = [&](bool posted, std::string_view name) {
    return request.posted == posted && action == name;
  };
  if (is(true, "close")) {
    open_games_.close(id);
    return Json::object();
  }
  return open_games_.with(id, [&](HumanGame& human_game) {
    if (is(false, "replay") || is(false, "review"))
      return replay(request, human_game.record(), action == "review");
    // A request may say which state it was made in, since another tab can have moved on.
    const auto changes = static_cast<double>(human_game.changes());
    const bool is_behind =
        request.posted && field<double>(request.fields, "changes", changes) != changes;
    if (is_behind && action != "bot")
      throw Refusal(Refusal::out_of_date, "the game had moved on, so that was not done");
    if (is(true, "hint")) {
      return searches_.run(request.abandoned, [&](const std::atomic<bool>& stop) {
        const auto started = Clock::now();
        const Analysis hint = human_game.hint(&stop);
        return drawn_analysis(*human_game.view(), hint, seconds_since(started));
      });
    }
    if (is(true, "bot")) {
      // A page that missed the last answer asks again, and needs only to catch up.
      if (is_behind || human_game.is_over() || human_game.awaits_person())
        return human_game_json(id, human_game);
      searches_.run(request.abandoned, [&](const std::atomic<bool>& stop) {
        human_game.play_bot(&stop);
        return Json();
      });
    } else if (is(true, "move")) {
      human_game.play(text(request.fields, "move"));
    } else if (is(true, "undo")) {
      human_game.undo();
    } else if (!is(false, "state")) {
      refuse_route(request);
    }
    return human_game_json(id, human_game);
  });
}

Json Api::in_folder(const Request& request, const std::string& id, Route rest) {
  if (rest.empty()) return folders_.with(id, [](FolderView& folder) { return folder.summary(); });
  if (rest.size() == 2 && rest[0] == "versus") return versus(id, std::string(rest[1]));
  if (rest[0] != "games") refuse_route(request);
  if (rest.size() == 1) {
    const Json& query = request.fields;
    const auto skip = parse_integer("skip", text(query, "skip", "0"), 0, most_games);
    return folders_.with(id, [&](FolderView& folder) {
      return without_damaged_games(folder, [&] {
        const auto all = folder.games({text(query, "entrant", ""), text(query, "opponent", "")});
        const std::int64_t total = std::ssize(all);
        const auto first = std::min(skip, total);
        const auto count = std::min(page_of_games, total - first);
        return list_games(options_.games, folder, std::span(all).subspan(first, count), all.size());
      });
    });
  }
  if (rest.size() != 3 || (rest[2] != "replay" && rest[2] != "review")) refuse_route(request);
  const auto number = parse_integer("a game's number", rest[1], 1, most_games);
  GameRecord record;
  folders_.with(id, [&](FolderView& folder) {
    record = folder.record(number);
    return Json();
  });
  return replay(request, record, rest[2] == "review");
}

Json Api::replay(const Request& request, const GameRecord& record, bool reviewed) {
  const auto game = make_game(options_.games, record.game);
  if (!reviewed) return replay_json(*game, record);
  return searches_.run(request.abandoned, [&](const std::atomic<bool>& stop) {
    return review_json(*game, record, stop);
  });
}

Json Api::snapshot(std::size_t games_each, const std::function<void(double done)>& progress) {
  Json answers = Json::object();
  const auto keep = [&](const std::string& path) { return answers[path] = answer({.path = path}); };
  keep("catalog");
  const Json folders = keep("folders");
  Json readable = Json::array();
  std::vector<std::string> damage;
  double done = 0;
  for (const Json& listed : folders) {
    const std::string id = listed["id"];
    try {
      keep("folders/" + id);
      std::vector<std::int64_t> numbers;
      answers["folders/" + id + "/games"] = folders_.with(id, [&](FolderView& folder) {
        return without_damaged_games(folder, [&] {
          numbers = folder.sample(games_each);
          std::erase_if(numbers, [&](auto number) {
            return folder.record(number).moves.size() > most_plies;
          });
          return list_games(options_.games, folder, numbers, numbers.size());
        });
      });
      for (const std::int64_t number : numbers) {
        keep(formatted("folders/{}/games/{}/replay", id, number));
        keep(formatted("folders/{}/games/{}/review", id, number));
        progress(done += 1 / static_cast<double>(numbers.size() * folders.size()));
      }
      readable.push_back(listed);
    } catch (const InputError& error) {
      damage.push_back(formatted("{}: {}", quote(listed["name"].get<std::string>()), error.what()));
    }
  }
  if (readable.empty() && !damage.empty()) throw InputError(damage[0]);
  for (const std::string& cause : damage) options_.warn(cause + ". It is left out");
  answers["folders"] = readable;
  keep("runs");
  std::ranges::move(comparisons(readable, answers),
                    std::back_inserter(answers.get_ref<Json::object_t&>()));
  return answers;
}

}  // namespace outback::server
