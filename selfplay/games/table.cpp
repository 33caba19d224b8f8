#include "outback/selfplay/games/table.hpp"

#include <algorithm>

namespace outback {

void Table::begin(std::unique_ptr<AnyEpisode> episode, std::uint64_t deal_seed,
                  std::span<const Player> players,
                  const std::function<AnyBot::Seating(Seat)>& seating, const Deadline& deadline) {
  episode_ = std::move(episode);
  deal_seed_ = deal_seed;
  std::ranges::copy(players, players_.begin());
  deadline_ = deadline;
  turn_ = {.stop = deadline.stop()};
  asked_.clear();
  record_ = {};
  for (const Player& player : players) record_.bots.push_back(player.label);
  record_.result.resize(players.size());
  record_.turns.resize(players.size());
  record_.ms.resize(players.size());
  record_.sims.resize(players.size());
  for (seat_ = 0; seat_ < std::ssize(players); ++seat_) {
    players[seat_].bot->new_game(seating(seat_));
    turn_.clocks[seat_] = players[seat_].bot->clock();
  }
}

// A seat's time is its own turns at the thread, and its share of the batches that it waited for.
bool Table::advance(Questions& questions) {
  for (const Question* question : asked_) record_.ms[seat_] += 1000.0 * question->answer.seconds;
  asked_.clear();
  for (auto clock = Clock::now(); result() == unfinished;) {
    episode_->deal_if_due(deal_seed_);
    seat_ = episode_->turn();
    AnyBot& bot = *players_[seat_].bot;
    turn_.notes = players_[seat_].takes_notes;
    const std::size_t asked_before = questions.added().size();
    const bool is_ready = bot.think(*episode_, turn_, questions);
    // A search or a move that was cut short must not count.
    is_moving_ = is_ready && !deadline_.passed();
    if (is_moving_) record_.sims[seat_] += bot.play(*episode_, turn_);
    if (deadline_.passed()) throw Interrupted();
    is_moving_ = false;
    const auto started = std::exchange(clock, Clock::now());
    record_.ms[seat_] += std::chrono::duration<double, std::milli>(clock - started).count();
    if (!is_ready) {
      asked_.assign(questions.added().begin() + static_cast<std::ptrdiff_t>(asked_before),
                    questions.added().end());
      return false;
    }
    if (turn_.clocks[seat_]) turn_.clocks[seat_] = bot.clock();
    ++record_.turns[seat_];
  }
  return true;
}

Result Table::result() const {
  const Result by_rules = episode_->result();
  const bool ends_early =
      by_rules == unfinished && stand_offs_ == StandOffs::drawn_early && episode_->is_stand_off();
  return ends_early ? drawn : by_rules;
}

GameRecord Table::take_record(int teams) {
  episode_->write_moves(record_);
  if (result() != unfinished)
    record_.set_result(result(), static_cast<int>(record_.bots.size()), teams);
  return std::move(record_);
}

}  // namespace outback
