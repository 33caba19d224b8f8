#include "outback/selfplay/bots/detail/outside_bot.hpp"

#include <cmath>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/bots/ugi/engine_process.hpp"
#include "outback/selfplay/bots/ugi/protocol.hpp"

namespace outback::ugi {
namespace {

using Words = std::vector<std::string_view>;

std::string tokens_of(const std::vector<std::string>& moves) {
  std::string text;
  for (const std::string& move : moves) (text += ' ') += token_of(move);
  return text;
}

std::int64_t whole(double ms) { return std::max<std::int64_t>(1, std::llround(ms)); }

// The word after `key`, or nothing.
std::string_view value_of(const Words& line, std::string_view key) {
  const auto found = std::ranges::find(line, key);
  return line.end() - found > 1 ? found[1] : "";
}

class OutsideBot final : public AnyBot {
 public:
  OutsideBot(const AnyGame::Facts& game, const BotConfig& config)
      : spec_(game.spec),
        seats_(game.seats),
        teams_(game.teams),
        budget_(config.budget),
        settings_(config.ugi) {}
  OutsideBot(const OutsideBot&) = delete;
  OutsideBot& operator=(const OutsideBot&) = delete;
  ~OutsideBot() override {
    if (process_) process_->quit();
  }

  void start(const std::filesystem::path& transcript) {
    talk([&] {
      const bool running = process_.has_value();
      if (!running) process_.emplace(settings_.command);
      process_->keep_transcript(transcript);
      if (running) return;
      ask("ugi", "ugiok", {});
      for (const auto& [name, value] : settings_.options) set_option(name, value);
    });
  }

  void new_game(const Seating& seating) override {
    seat_ = seating.seat;
    clock_ = settings_.clock;
    start(seating.transcript);
    talk([&] {
      set_option("Game", spec_);
      set_option("Seat", std::to_string(seating.seat));
      set_option("Seed", std::to_string(seating.seed));
      // An engine may put off setting itself up until it is asked this.
      ask("isready", "readyok", {});
      process_->send("uginewgame");
      ask("isready", "readyok", {});  // so that clearing its tables is not on its clock
    });
  }

  std::optional<TimeLeft> clock() const override { return clock_; }

  std::int64_t play(AnyEpisode& episode, const Turn& turn) override {
    talk([&] {
      const std::string move = ask_for_move(episode, budget_, turn.clocks);
      try {
        turn.notes ? episode.play_as_target(move) : episode.play(move);
      } catch (const InputError& error) {
        throw Forfeit(Ending::illegal_move, error.what());
      }
    });
    return nodes_;
  }

  Analysis analyse(const AnyEpisode& episode, const Budget& budget) override {
    episode.require_decision();
    std::string move;
    talk([&] { move = ask_for_move(episode, budget, {}); });
    try {
      move = episode.spelling(move);
    } catch (const InputError& error) {
      throw Forfeit(Ending::illegal_move, error.what());
    }
    return Analysis::of_move(move, nodes_);
  }

 private:
  // A program that is cut off in the middle of an exchange cannot be trusted with another.
  template <class Exchange>
  void talk(Exchange exchange) {
    try {
      exchange();
    } catch (...) {
      process_.reset();
      throw;
    }
  }

  void set_option(std::string_view name, std::string_view value) {
    process_->send(formatted("setoption name {} value {}", name, value));
  }

  // Waits for a line that starts with `answer`, and returns its next word.
  std::string ask(const std::string& request, std::string_view answer,
                  std::optional<double> limit_ms) {
    const Deadline deadline(
        {.ms = limit_ms ? *limit_ms + settings_.margin_ms : settings_.timeout_ms});
    process_->send(request);
    while (const auto line = process_->receive(deadline)) {
      const Words parts = words(*line);
      if (parts.empty()) continue;
      if (parts[0] == answer) return parts.size() > 1 ? std::string(parts[1]) : "";
      take_note(parts);
    }
    if (!limit_ms) {
      throw Forfeit(Ending::stall, formatted("it gave no {} within {:g} s of {}", answer,
                                             settings_.timeout_ms / 1000, quote(request)));
    }
    throw late(*limit_ms);
  }

  // A clock is below zero while it owes time to the margin.
  Forfeit late(double limit_ms) const {
    if (limit_ms < 0) {
      return {Ending::out_of_time,
              formatted("its clock had run out, and it gave no move within the last {:.0f} ms of "
                        "its margin of {:.0f}",
                        limit_ms + settings_.margin_ms, settings_.margin_ms)};
    }
    return {Ending::out_of_time,
            formatted("it gave no move within its {:.0f} ms and a margin of {:.0f}", limit_ms,
                      settings_.margin_ms)};
  }

  void take_note(const Words& line) {
    if (line[0] == "option")
      wants_legal_moves_ |= lowercase(value_of(line, "name")) == "legalmoves";
    if (line[0] != "info" || !value_of(line, "string").empty()) return;
    nodes_ = std::clamp<std::int64_t>(to_integer(value_of(line, "nodes")).value_or(nodes_), 0,
                                      1000 * most_sims);
  }

  // A team's clock is that of its next seat to move. A bot with no clock is shown with ours.
  std::string clock_text(const TimeLeft& own, const Clocks& clocks) const {
    std::string times;
    std::string increments;
    for (Team team = 0; team < teams_; ++team) {
      const Seat seat = (seat_ + team_slot(team, seat_, teams_)) % seats_;
      const TimeLeft left = clocks[seat].value_or(own);
      times += formatted(" p{}time {}", team + 1, whole(left.ms));
      increments += formatted(" p{}inc {}", team + 1, std::llround(left.increment));
    }
    return times + increments;
  }

  std::string ask_for_move(const AnyEpisode& episode, const Budget& budget, const Clocks& clocks) {
    const AnyEpisode::Seen seen = episode.seen();
    process_->send(formatted("position fen {}{}{}", seen.origin, seen.moves.empty() ? "" : " moves",
                             tokens_of(seen.moves)));
    if (wants_legal_moves_) {
      process_->send("view " + seen.now);
      std::vector<std::string> legal;
      for (auto& each : episode.legal_moves()) legal.push_back(std::move(each.move));
      process_->send("legal" + tokens_of(legal));
    }

    std::string go = "go";
    std::optional<double> limit;
    if (budget.sims) go += formatted(" nodes {}", *budget.sims);
    if (budget.depth) go += formatted(" depth {}", *budget.depth);
    if (budget.ms) {
      go += formatted(" movetime {}", whole(*budget.ms));
      limit = static_cast<double>(whole(*budget.ms));
    }
    if (clock_) {
      go += clock_text(*clock_, clocks);
      limit = std::min(clock_->ms, limit.value_or(clock_->ms));
    }
    nodes_ = 0;
    const auto started = Clock::now();
    std::string move = ask(go, "bestmove", limit);
    const double used = 1000 * seconds_since(started);
    if (limit && used > *limit + settings_.margin_ms) throw late(*limit);
    // Time taken from the margin stays owed, or the margin would be a second increment.
    if (clock_) clock_->ms += clock_->increment - used;
    return move;
  }

  std::string spec_;
  int seats_;
  int teams_;
  Budget budget_;
  UgiSettings settings_;
  std::optional<EngineProcess> process_;
  bool wants_legal_moves_ = false;
  Seat seat_ = 0;
  std::optional<TimeLeft> clock_;
  std::int64_t nodes_ = 0;
};

}  // namespace

std::unique_ptr<AnyBot> make_outside_bot(const AnyGame::Facts& game, const BotConfig& config) {
  return std::make_unique<OutsideBot>(game, config);
}

void require_start(const AnyGame::Facts& game, const BotConfig& config) {
  try {
    OutsideBot(game, config).start({});
  } catch (const Forfeit& failure) {
    refuse("its program does not start: {}", failure.what());
  }
}

}  // namespace outback::ugi
