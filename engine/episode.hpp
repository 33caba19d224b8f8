#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "outback/engine/game.hpp"

namespace outback {

template <Game G>
class Episode;

// The most earlier positions that a network may be shown.
inline constexpr int most_history = 64;

template <Game G>
struct Ply {
  typename G::State before;
  typename G::Move move;
};

// All that a bot is given: what the seat to move has seen. Only an Episode can make one, and the
// true state cannot be reached through it. It is valid until that Episode changes.
template <Game G>
class View {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  Seat seat() const { return seat_; }
  const State& now() const { return now_; }
  // The position after the last deal, or the game's first position, and the moves made since.
  const State& origin() const { return origin_; }
  std::span<const Move> history() const { return history_; }
  // The last so many plies, or as many as there have been, through any deals. The latest is last.
  std::vector<Ply<G>> recent(int count) const { return episode_->recent(count, seat_); }

  // Whether the move makes a board that this seat has produced before.
  bool repeats([[maybe_unused]] const G& game, [[maybe_unused]] Move move) const {
    if constexpr (RepeatingGame<G>) {
      State next = now_;
      game.play(next, move);
      return produced_->contains(game.key(next));
    } else {
      return false;
    }
  }

  // The legal moves, less those that repeat, unless all do.
  void fresh_moves(const G& game, MoveList<G>& moves) const {
    game.legal_moves(now_, moves);
    if constexpr (RepeatingGame<G>) {
      const auto fresh_end = std::remove_if(moves.begin(), moves.end(),
                                            [&](Move move) { return repeats(game, move); });
      if (fresh_end != moves.begin()) moves.resize(static_cast<int>(fresh_end - moves.begin()));
    }
  }

 private:
  friend class Episode<G>;

  View(const Episode<G>& episode, const G& game, const State& origin, std::span<const Move> history,
       const State& now, const std::unordered_set<std::uint64_t>& produced)
      : seat_(game.turn(now)),
        now_(as_seen_by(game, now, seat_)),
        origin_(as_seen_by(game, origin, seat_)),
        history_(history),
        produced_(&produced),
        episode_(&episode) {}

  Seat seat_;
  State now_;
  State origin_;
  std::span<const Move> history_;
  const std::unordered_set<std::uint64_t>* produced_;
  const Episode<G>* episode_;
};

// One game in progress, with its whole history.
template <Game G>
class Episode {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  // A stretch of play with no chance in it: from the start or from a deal.
  struct Round {
    State origin;
    std::size_t first_ply;
  };

  // `earlier` is what led to the start, for recent() alone.
  Episode(G game, const State& start, std::vector<Ply<G>> earlier = {})
      : game_(std::move(game)), state_(start), rounds_{{start, 0}}, earlier_(std::move(earlier)) {}

  const G& game() const { return game_; }
  const State& state() const { return state_; }
  std::span<const Round> rounds() const { return rounds_; }
  std::span<const Move> moves() const { return moves_; }
  std::span<const Ply<G>> earlier() const { return earlier_; }

  View<G> view() const {
    const Round& round = rounds_.back();
    return {*this,        game_,
            round.origin, moves().subspan(round.first_ply),
            state_,       produced_[game_.turn(state_)]};
  }

  void play(Move move) {
    const Seat mover = game_.turn(state_);
    game_.play(state_, move);
    moves_.push_back(move);
    if constexpr (RepeatingGame<G>)
      repeats_[mover] += produced_[mover].insert(game_.key(state_)).second ? 0 : 1;
  }

  // Whether every seat has repeated a board several times, so that none seems able to do better.
  bool is_stand_off() const {
    constexpr int enough = 3;
    return std::ranges::min(std::span(repeats_).first(game_.seats())) >= enough;
  }

  // Deals if that is the next step. The cards depend on `seed` and the deal's number alone.
  void deal_if_due(std::uint64_t seed) {
    if constexpr (HiddenGame<G>) {
      if (!game_.awaits_deal(state_)) return;
      Rng rng(hash_of(seed, Stream::deal, rounds_.size()));
      State dealt = state_;
      game_.deal(dealt, rng);
      accept_deal(dealt);
    }
  }

  void accept_deal(const State& dealt) {
    state_ = dealt;
    rounds_.push_back({state_, moves_.size()});
  }

  // Calls visit(ply, state before, move) for each move made.
  template <class Visit>
  void replay(Visit visit) const {
    for (std::size_t round = 0; round < rounds_.size(); ++round) {
      State state = rounds_[round].origin;
      const auto end = round + 1 < rounds_.size() ? rounds_[round + 1].first_ply : moves_.size();
      for (auto ply = rounds_[round].first_ply; ply < end; ++ply) {
        visit(ply, std::as_const(state), moves_[ply]);
        game_.play(state, moves_[ply]);
      }
    }
  }

  // The last so many plies, with all of each position or as much as `viewer` saw.
  std::vector<Ply<G>> recent(int count, std::optional<Seat> viewer = {}) const {
    if (count == 0) return {};
    std::vector<Ply<G>> plies = earlier_;
    replay([&](std::size_t ply, const State& before, Move move) {
      if (ply + count >= moves_.size()) plies.push_back({before, move});
    });
    plies.erase(plies.begin(), plies.end() - std::min<std::ptrdiff_t>(count, std::ssize(plies)));
    for (Ply<G>& ply : plies)
      ply.before = viewer ? as_seen_by(game_, ply.before, *viewer) : ply.before;
    return plies;
  }

 private:
  G game_;
  State state_;
  std::vector<Round> rounds_;
  std::vector<Move> moves_;
  std::vector<Ply<G>> earlier_;
  std::array<std::unordered_set<std::uint64_t>, max_seats> produced_;
  std::array<int, max_seats> repeats_{};
};

}  // namespace outback
