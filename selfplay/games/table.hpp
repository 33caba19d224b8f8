#pragma once

#include "outback/selfplay/games/any_game.hpp"

namespace outback {

// The one game loop, for matches and for self-play. It is suspended while a bot waits for a
// network.
class Table {
 public:
  struct Player {
    AnyBot* bot = nullptr;
    std::string label{};
    bool takes_notes = false;  // of its searches, as training targets
  };

  // Whether a game in which every seat keeps repeating boards is played on to the rules' own end.
  enum class StandOffs : bool { played_out, drawn_early };

  explicit Table(StandOffs stand_offs = StandOffs::played_out) : stand_offs_(stand_offs) {}

  // The bots must outlive the game. `seating` is given each seat in turn. Like advance(), this can
  // throw a Forfeit, which is seat()'s.
  void begin(std::unique_ptr<AnyEpisode> episode, std::uint64_t deal_seed,
             std::span<const Player> players, const std::function<AnyBot::Seating(Seat)>& seating,
             const Deadline& deadline);
  // As a Flight's task. Throws Interrupted once the deadline has passed.
  bool advance(Questions& questions);

  // False before a game, and once a stop may have cut short the search for a move that was made.
  bool is_between_moves() const { return episode_ && !is_moving_; }
  Seat seat() const { return seat_; }
  AnyEpisode& episode() const { return *episode_; }
  // With the players, the moves and the effort so far, and the result if there is one.
  GameRecord take_record(int teams);

 private:
  Result result() const;

  StandOffs stand_offs_;
  std::unique_ptr<AnyEpisode> episode_;
  std::uint64_t deal_seed_ = 0;
  std::array<Player, max_seats> players_;
  Deadline deadline_;
  AnyBot::Turn turn_;
  Seat seat_ = 0;
  bool is_moving_ = false;
  std::vector<const Question*> asked_;  // by that seat, in the last round
  GameRecord record_;
};

}  // namespace outback
