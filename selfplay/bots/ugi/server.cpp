#include "outback/selfplay/bots/ugi/server.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/failure.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/version.hpp"
#include "outback/selfplay/bots/ugi/protocol.hpp"

namespace outback {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::string_view no_position = "there is no valid position: send one first";

// The words before and after the first `separator`.
std::pair<Words, Words> cut_at(Words words, std::string_view separator) {
  const auto at = static_cast<std::size_t>(std::ranges::find(words, separator) - words.begin());
  return {words.first(at), words.subspan(std::min(at + 1, words.size()))};
}

// The team in a word such as `p2time`, if it has this ending.
std::optional<Team> team_in(std::string_view word, std::string_view ending) {
  for (Team team = 0; team < max_seats; ++team) {
    if (word == formatted("p{}{}", team + 1, ending)) return team;
  }
  return std::nullopt;
}

// A twentieth of the clock and most of the increment, keeping some back for the pipes.
double time_to_spend(const TimeLeft& clock) {
  constexpr double reserve_ms = 30;
  const double spare = clock.ms - reserve_ms;
  return std::max(0.01, std::min(spare / 20 + 0.8 * clock.increment, spare / 2));
}

// The limits in a `go` line. Only `alphabeta` and outside programs have a depth.
Budget read_limits(Words words, Team mover, const BotConfig& bot) {
  Budget budget;
  std::optional<double> time;
  double increment = 0;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string_view key = words[i];
    const std::string_view value = i + 1 < words.size() ? words[i + 1] : "";
    const auto milliseconds = [&] { return parse_real(key, value, -1e12, 1e12); };
    if (key == "nodes") {
      budget.sims = parse_integer(key, value, 0, most_sims);
    } else if (key == "depth") {
      const auto depth = static_cast<int>(parse_integer(key, value, 1, deepest_search));
      if (bot.kind == BotKind::alphabeta || bot.kind == BotKind::ugi) budget.depth = depth;
    } else if (key == "movetime") {
      budget.ms = parse_real(key, value, 0, longest_ms);
    } else if (const auto timed = team_in(key, "time")) {
      if (const double ms = milliseconds(); timed == mover) time = ms;
    } else if (const auto paid = team_in(key, "inc")) {
      if (const double ms = milliseconds(); paid == mover) increment = ms;
    } else {
      refuse("go takes nodes, depth, movetime, p1time, p1inc and so on, or infinite, not {}",
             quote(key));
    }
  }
  if (time) budget.ms = std::min(budget.ms.value_or(longest_ms), time_to_spend({*time, increment}));
  return budget.sims || budget.depth || budget.ms ? budget : bot.budget;
}

}  // namespace

UgiServer::UgiServer(Options options) : options_(std::move(options)) {
  set_game(make_game(options_.games, options_.game));
}

void UgiServer::handle(std::string_view line, const OnSearch& on_search) {
  const auto all = words(line);
  const std::string_view command = all.at(0);
  const Words rest = Words(all).subspan(1);
  try {
    if (command == "ugi") {
      introduce();
    } else if (command == "setoption") {
      set_option(rest);
    } else if (command == "uginewgame") {
      ++games_;
      seated_ = false;
    } else if (command == "position") {
      episode_.reset();
      if (line.size() > ugi::longest_line) refuse("it is over {} MB long", ugi::longest_line >> 20);
      set_position(rest);
    } else if (command == "go") {
      go(rest, on_search);
    } else if (command == "query") {
      say("response " + answer(rest));
    } else {
      refuse("unknown command {}", quote(command));
    }
  } catch (const InputError& error) {
    complain(error.what());
    // The runner is waiting for these.
    if (command == "go") say("bestmove none");
    if (command == "query") say("response none");
  }
}

void UgiServer::introduce() {
  say(formatted(
      "id name Outback {} {}\nid author the Outback authors\n"
      "option name Game type string default {}\n"
      "option name Seat type spin default 0 min 0 max {}\n"
      "option name Seed type spin default 0 min 0 max {}\nugiok",
      version(), printable(config_.label), game_->facts().spec, max_seats - 1, most_bot_seed));
}

void UgiServer::set_option(Words words) {
  const auto [before, after] = cut_at(words, "value");
  if (before.size() < 2 || before[0] != "name") refuse("write setoption name N value V");
  const std::string name = lowercase(join(before.subspan(1), " "));
  const std::string value = join(after, " ");
  if (name == "game") {
    auto game = make_game(options_.games, value);
    if (game->facts().spec != game_->facts().spec) set_game(std::move(game));
  } else if (name == "seed") {
    seed_ = parse_integer("Seed", value, 0, std::numeric_limits<std::int64_t>::max());
    seated_ = false;
  } else if (name == "seat") {
    parse_integer("Seat", value, 0, max_seats - 1);  // each position says whose turn it is
  } else {
    refuse("unknown option {}: the options are Game, Seat and Seed", quote(name));
  }
}

void UgiServer::set_game(std::shared_ptr<const AnyGame> game) {
  config_ = BotFactory(*game, options_.bots).bot(options_.bot);
  bot_ = game->bot(config_);
  game_ = std::move(game);
  episode_.reset();
  seated_ = false;
}

void UgiServer::set_position(Words words) {
  const auto [position, moves] = cut_at(words, "moves");
  const bool from_start = position.size() == 1 && position[0] == "startpos";
  if (!from_start && (position.size() < 2 || position[0] != "fen")) {
    refuse("write position startpos or position fen P, then any moves");
  }
  auto episode = game_->episode(join(position.subspan(from_start ? 0 : 1), " "), options_.seed);
  for (const std::string_view move : moves) episode->play(move);
  episode_ = std::move(episode);
}

void UgiServer::go(Words words, const OnSearch& on_search) {
  if (!episode_) refuse("{}", no_position);
  episode_->require_decision();
  const bool infinite = is_infinite(words);
  const Team mover = episode_->turn() % game_->facts().teams;
  Budget budget = infinite ? Budget() : read_limits(words, mover, config_);
  budget.stop = &on_search();
  const std::string move = search(budget);
  if (infinite) budget.stop->wait(false);
  say("bestmove " + move);
}

std::string UgiServer::search(const Budget& budget) {
  const auto started = Clock::now();
  std::string move = "none";
  try {
    if (!seated_) {
      bot_->new_game({episode_->turn(),
                      seed_.value_or(hash_of(options_.seed, Stream::bot, games_) & most_bot_seed)});
    }
    seated_ = true;
    const Analysis analysis = bot_->analyse(*episode_, budget);
    move = ugi::token_of(analysis.move);
    std::string info = formatted("info nodes {} time {}", analysis.sims,
                                 std::llround(1000 * seconds_since(started)));
    // With no search, all that `mcts` has seen is one rollout.
    if (analysis.value && (analysis.sims > 0 || config_.kind != BotKind::mcts))
      info += formatted(" score cp {}", std::lround(100 * *analysis.value));
    info += " pv";
    for (const std::string& step : analysis.candidates.get()[0].line)
      (info += ' ') += ugi::token_of(step);
    say(info);
  } catch (const std::exception& error) {
    seated_ = false;
    complain(failure_message(error));
  }
  return move;
}

// With no valid position the game is over, with no result, and it is p1's turn. Cute Games asks
// p1's engine whose turn it is, and then the mover whether to go on, so that ends its game at once.
std::string UgiServer::answer(Words words) {
  if (!episode_) complain(no_position);
  const std::string question = join(words, " ");
  const Result result = episode_ ? episode_->result() : unfinished;
  if (question == "gameover") return formatted("{}", !episode_ || result != unfinished);
  if (question == "result") {
    if (result == unfinished) return "none";
    return result == drawn ? "draw" : formatted("p{}win", result + 1);
  }
  const auto team = team_in(question, "turn");
  if (!team) refuse("query takes p1turn and so on, gameover or result, not {}", quote(question));
  const Team mover = episode_ ? episode_->turn() % game_->facts().teams : 0;
  return formatted("{}", mover == *team);
}

void UgiServer::say(std::string_view line) {
  const std::scoped_lock lock(output_mutex_);
  options_.write(line);
}

void UgiServer::complain(std::string_view message) {
  say("info string error " + printable(message));
}

}  // namespace outback
