#pragma once

#include <span>
#include <vector>

#include "outback/engine/jackaroo/state.hpp"
#include "outback/engine/scene.hpp"

namespace outback {
class Jackaroo;
}

namespace outback::jackaroo {

// Fills in the hidden hands. Every way to deal the unseen cards that fits the hand sizes, and
// gives no seat a card that it could have played when it discarded, is equally likely.
//
// It counts those ways card by card, so a sample is one random number and no rejections, however
// little the discards leave open.
class Sampler {
 public:
  // Throws an InputError if no hands fit the moves.
  void observe(const Jackaroo& game, State origin, std::span<const Move> history);
  State sample(Rng& rng) const;
  // Whether a state's hands are among those that sample() can give.
  bool allows(const State& state) const;
  // Exact, for each rank and each seat with a hidden card.
  std::vector<Holding> holdings() const;

 private:
  // A "need" numbers how many cards each seat still lacks, with seat s's digit at strides_[s].
  bool can_take(Seat seat, Rank rank, int lacking) const {
    return lacking > 0 && (ruled_out_[seat] >> rank & 1) == 0;
  }
  std::uint64_t ways(int first_card, int need) const { return ways_[first_card * needs_ + need]; }
  void count_ways();

  State view_{};
  std::array<unsigned, seats> ruled_out_{};  // a bit for each rank
  std::array<int, seats> lacking_{};
  std::array<int, seats> strides_{};
  int needs_ = 0;
  FixedVector<Rank, deck_size> unseen_;
  // At most 52! / (5!^3 37!) for one seat's view, which is below 2^62.
  std::vector<std::uint64_t> ways_;
};

}  // namespace outback::jackaroo
