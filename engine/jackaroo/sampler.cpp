#include "outback/engine/jackaroo/sampler.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/jackaroo/game.hpp"

namespace outback::jackaroo {
namespace {

unsigned playable_ranks(const Rules& rules, const State& state) {
  unsigned playable = 0;
  for (Rank rank = 0; rank < ranks; ++rank) {
    Moves moves;
    add_plays(rules, state, Cards::one(rank), moves);
    if (!moves.empty()) playable |= 1U << rank;
  }
  return playable;
}

}  // namespace

void Sampler::observe(const Jackaroo& game, State origin, std::span<const Move> history) {
  view_ = origin;
  ruled_out_ = {};
  for (const Move move : history) {
    if (move.kind == Move::Kind::discard && !view_.burned && view_.hidden_cards(view_.turn) > 1) {
      ruled_out_[view_.turn] |= playable_ranks(game.rules(), view_);
    }
    game.play(view_, move);
  }

  unseen_.clear();
  view_.unseen().for_each_card([&](Rank rank) { unseen_.push_back(rank); });
  needs_ = 1;
  for (Seat seat = 0; seat < seats; ++seat) {
    lacking_[seat] = view_.hidden_cards(seat);
    strides_[seat] = needs_;
    needs_ *= lacking_[seat] + 1;
  }
  count_ways();
  if (ways(0, needs_ - 1) == 0) refuse("no hands fit the discards that were made");
}

void Sampler::count_ways() {
  ways_.assign(static_cast<std::size_t>(unseen_.size() + 1) * needs_, 0);
  ways_[static_cast<std::size_t>(unseen_.size()) * needs_] = 1;
  for (int card = unseen_.size() - 1; card >= 0; --card) {
    std::array<int, seats> lacking{};
    for (int need = 0; need < needs_; ++need) {
      std::uint64_t total = ways(card + 1, need);  // the card stays in the Card Pile
      for (Seat seat = 0; seat < seats; ++seat) {
        if (can_take(seat, unseen_[card], lacking[seat])) {
          total += ways(card + 1, need - strides_[seat]);
        }
      }
      ways_[card * needs_ + need] = total;
      for (Seat seat = 0; seat < seats && ++lacking[seat] > lacking_[seat]; ++seat) {
        lacking[seat] = 0;
      }
    }
  }
}

std::vector<Holding> Sampler::holdings() const {
  const auto all_ways = static_cast<double>(ways(0, needs_ - 1));
  std::vector<Holding> found;
  for (Seat seat = 0; seat < seats; ++seat) {
    for (Rank rank = 0; rank < ranks && lacking_[seat] > 0; ++rank) {
      Sampler without = *this;
      without.ruled_out_[seat] |= 1U << rank;
      without.count_ways();
      const double lacks = static_cast<double>(without.ways(0, needs_ - 1)) / all_ways;
      found.push_back(
          {seat, rank_letters[rank], view_.hands[seat].count(rank) > 0 ? 1 : 1 - lacks});
    }
  }
  return found;
}

bool Sampler::allows(const State& state) const {
  for (Seat seat = 0; seat < seats; ++seat) {
    for (Rank rank = 0; rank < ranks; ++rank) {
      const int added = state.hands[seat].count(rank) - view_.hands[seat].count(rank);
      if (added < 0 || (added > 0 && !can_take(seat, rank, lacking_[seat]))) return false;
    }
  }
  return true;
}

State Sampler::sample(Rng& rng) const {
  State state = view_;
  auto lacking = lacking_;
  int need = needs_ - 1;
  std::uint64_t way = rng.below(ways(0, need));
  for (int card = 0; need != 0; ++card) {
    if (way < ways(card + 1, need)) continue;
    way -= ways(card + 1, need);
    for (Seat seat = 0; seat < seats; ++seat) {
      if (!can_take(seat, unseen_[card], lacking[seat])) continue;
      const std::uint64_t with_card = ways(card + 1, need - strides_[seat]);
      if (way < with_card) {
        state.hands[seat] += Cards::one(unseen_[card]);
        --lacking[seat];
        need -= strides_[seat];
        break;
      }
      way -= with_card;
    }
  }
  return state;
}

}  // namespace outback::jackaroo
