#pragma once

#include <bit>
#include <vector>

#include "outback/engine/billabong/detail/movegen.hpp"

namespace outback::billabong::detail {

// The best landings on recent boards. A search asks about one board several times: for its value,
// for its priors, and in the features of the position before it.
class LandingCache {
 public:
  // As find_best_landings().
  void find(const State& state, int players, Seat first, std::span<BestLandings> best) {
    const std::uint64_t key = key_of(state);
    Entry& entry = entries_[key % size];
    if (entry.key != key) entry.known_seats = 0;
    entry.key = key;

    const auto seat_of = [&](int i) { return seat_after(first, i, players); };
    const auto count = static_cast<int>(best.size());
    unsigned wanted = 0;
    for (int i = 0; i < count; ++i) wanted |= 1U << seat_of(i);
    if ((wanted & ~entry.known_seats) == 0) {
      for (int i = 0; i < count; ++i) best[i] = entry.by_seat[seat_of(i)];
      return;
    }
    find_best_landings(state, players, first, best);
    for (int i = 0; i < count; ++i) entry.by_seat[seat_of(i)] = best[i];
    entry.known_seats |= wanted;
  }

 private:
  struct alignas(64) Entry {
    std::uint64_t key = 0;
    unsigned known_seats = 0;  // a bit for each
    std::array<BestLandings, max_seats> by_seat;
  };

  // Unlike the game's, it depends on the order in which a mob is stored, and not on the turn.
  static std::uint64_t key_of(const State& state) {
    std::uint64_t key = 0;
    std::uint64_t salt = 0;
    for (const auto word : std::bit_cast<std::array<std::uint64_t, 5>>(state.mobs))
      key += mix(word + (salt += golden_gamma));
    return key;
  }

  static constexpr std::size_t size = 2048;

  std::vector<Entry> entries_ = std::vector<Entry>(size);
};

}  // namespace outback::billabong::detail
