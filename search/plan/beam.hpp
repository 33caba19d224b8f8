#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "outback/engine/base/parallel_for.hpp"
#include "outback/engine/game.hpp"
#include "outback/search/budget.hpp"
#include "outback/search/plan/key_set.hpp"
#include "outback/search/plan/limits.hpp"

namespace outback::detail {

// One beam search: breadth first, keeping only the most promising positions after each move.
//
// A position's hash gives it to one shard, which keeps an equal part of the width. Threads thus
// share nothing that they write, and their number does not change the result. For each move:
//
//   send      each shard makes its positions' children, and offers the best by a rough guess
//   receive   each shard takes the offers that are its own and new, and keeps those of lowest cost
template <PlannableGame G>
class Beam {
 public:
  using Move = typename G::Move;
  using Solitaire = typename G::Solitaire;

  struct Shape {
    std::int64_t width;
    int most_moves;
    std::uint64_t noise = 0;  // if not zero, a seed that disturbs the ranking
  };

  static std::int64_t widest_within(std::size_t bytes, int most_moves) {
    const std::size_t for_each =
        sizeof(Child) + offers_for_each * (3 * sizeof(Child) + 2 * KeySet::bytes_for_each) +
        most_shards * sizeof(std::uint32_t) / narrowest_shard +
        (most_moves + 1) * (sizeof(Step) + KeySet::bytes_for_each);
    return std::clamp<std::int64_t>(bytes / for_each, 1, widest_beam);
  }

  Beam(const Solitaire& solitaire, const Shape& shape)
      : solitaire_(solitaire),
        shape_(shape),
        shards_(std::clamp<std::int64_t>(shape.width / narrowest_shard, 1, most_shards)),
        shard_width_(shape.width / shards_.size()) {}

  // The shortest plan within the beam, if it holds one and the deadline allows.
  std::optional<std::vector<Move>> search(const Deadline& deadline, const ParallelFor& parallel) {
    const auto each_shard = [&](auto work) {
      parallel(static_cast<int>(shards_.size()), [&](int shard) {
        if (deadline.passed()) {
          is_late_ = true;
        } else {
          work(shard);
        }
      });
      return !is_late_;
    };
    if (!each_shard([&](int shard) { prepare(shards_[shard]); })) return std::nullopt;
    keep(shards_[shard_of(solitaire_.start())], {solitaire_.start()});

    const auto is_empty = [](const Shard& shard) { return shard.front.empty(); };
    for (int moves = 1; !std::ranges::all_of(shards_, is_empty); ++moves) {
      if (!each_shard([&](int shard) { send(shard, shape_.most_moves - moves); })) break;
      for (const Shard& shard : shards_) {
        if (shard.finish) return moves_to(*shard.finish, moves);
      }
      if (!each_shard([&](int shard) { receive(shard); })) break;
    }
    return std::nullopt;
  }

  // Then no plan within `most_moves` is shorter than the one that was found, or exists if none was.
  bool was_exhaustive() const { return !is_late_ && !has_dropped_; }

 private:
  using Position = typename Solitaire::Position;

  static constexpr std::int64_t narrowest_shard = 256;
  static constexpr std::int64_t most_shards = 256;
  static constexpr std::size_t offers_for_each = 8;  // position that is kept

  struct Step {
    std::uint32_t parent;  // its index in a trail, times the shards, plus that trail's shard
    Move move;
  };

  struct Child {
    Position position;
    std::uint16_t shard = 0;
    Step step{};
    float cost = 0;
  };

  struct alignas(64) Shard {
    std::vector<Step> trail;                 // to every position that it has kept
    KeySet kept;                             // those positions
    std::vector<Child> front;                // the latest of them
    std::vector<Child> offers;               // in the order of their shards
    std::vector<std::uint32_t> first_offer;  // to each shard
    std::vector<Child> best;
    KeySet received;
    std::optional<Step> finish;
  };

  // Gathers the `count` children of lowest cost, in room for twice as many.
  class Cheapest {
   public:
    Cheapest(std::vector<Child>& children, std::size_t count) : children_(children), count_(count) {
      children_.clear();
    }

    bool admits(float cost) const { return cost < cutoff_; }

    void add(const Child& child) {
      if (!admits(child.cost)) return;
      children_.push_back(child);
      if (children_.size() == 2 * count_) trim();
    }

    // Returns whether any has ever been dropped.
    bool trim() {
      if (children_.size() > count_) {
        std::ranges::nth_element(children_, children_.begin() + count_, {}, &Child::cost);
        cutoff_ = children_[count_].cost;
        children_.resize(count_);
      }
      return cutoff_ != no_cutoff;
    }

   private:
    static constexpr float no_cutoff = std::numeric_limits<float>::max();

    std::vector<Child>& children_;
    std::size_t count_;
    float cutoff_ = no_cutoff;
  };

  // By the low bits, since a KeySet goes by the high ones.
  std::uint16_t shard_of(const Position& position) const {
    return (solitaire_.key(position) & 0xffffffff) * shards_.size() >> 32;
  }

  void prepare(Shard& shard) const {
    const std::size_t most_kept = shard_width_ * (shape_.most_moves + 1);
    shard.trail.reserve(most_kept);
    shard.kept.reset(most_kept);
    shard.front.reserve(shard_width_);
    shard.offers.reserve(offers_for_each * shard_width_);
    shard.best.reserve(2 * offers_for_each * shard_width_);
  }

  void keep(Shard& shard, const Child& child) const {
    shard.trail.push_back(child.step);
    shard.kept.insert(solitaire_.key(child.position));
    shard.front.push_back(child);
  }

  void send(int index, int moves_left) {
    Shard& shard = shards_[index];
    Cheapest cheapest(shard.best, offers_for_each * shard_width_);
    MoveList<G> moves;
    std::size_t place = shard.trail.size() - shard.front.size();
    for (const Child& from : shard.front) {
      const auto parent = static_cast<std::uint32_t>(place++ * shards_.size() + index);
      solitaire_.list_moves(from.position, moves);
      // Elsewhere, a move that is too costly to be offered need not be made.
      const bool may_finish = solitaire_.fewest_moves(from.position) == 1;
      for (const Move move : moves) {
        const float guess = from.cost + solitaire_.rough_change(from.position, move);
        if (!may_finish && !cheapest.admits(guess)) continue;
        const Position next = solitaire_.after(from.position, move);
        const int needed = solitaire_.fewest_moves(next);
        if (needed > moves_left) continue;
        if (needed == 0) shard.finish = {parent, move};
        cheapest.add({next, 0, {parent, move}, guess});
      }
    }
    if (cheapest.trim()) has_dropped_ = true;

    // A counting sort, which fills each shard's stretch from its end.
    auto& first = shard.first_offer;
    first.assign(shards_.size() + 1, 0);
    for (Child& child : shard.best) ++first[child.shard = shard_of(child.position)];
    std::partial_sum(first.begin(), first.end(), first.begin());
    shard.offers.resize(shard.best.size());
    for (const Child& child : shard.best) shard.offers[--first[child.shard]] = child;
  }

  void receive(int index) {
    Shard& shard = shards_[index];
    const auto offers_of = [&](const Shard& sender) {
      const Child* offers = sender.offers.data();
      return std::span(offers + sender.first_offer[index], offers + sender.first_offer[index + 1]);
    };
    std::size_t offered = 0;
    for (const Shard& sender : shards_) offered += offers_of(sender).size();
    shard.received.reset(offered);

    Cheapest cheapest(shard.best, shard_width_);
    for (const Shard& sender : shards_) {
      for (Child child : offers_of(sender)) {
        const std::uint64_t key = solitaire_.key(child.position);
        if (!shard.received.insert(key) || shard.kept.contains(key)) continue;
        child.cost = solitaire_.cost(child.position);
        if (shape_.noise != 0) child.cost *= 1 + 0.1F * Rng(key ^ shape_.noise).uniform();
        cheapest.add(child);
      }
    }
    if (cheapest.trim()) has_dropped_ = true;
    shard.front.clear();
    for (const Child& child : shard.best) keep(shard, child);
  }

  std::vector<Move> moves_to(Step step, int count) const {
    std::vector<Move> moves(count);
    for (; count-- > 0;
         step = shards_[step.parent % shards_.size()].trail[step.parent / shards_.size()]) {
      moves[count] = step.move;
    }
    return moves;
  }

  const Solitaire& solitaire_;
  Shape shape_;
  std::vector<Shard> shards_;
  std::size_t shard_width_;
  std::atomic<bool> is_late_ = false;
  std::atomic<bool> has_dropped_ = false;
};

}  // namespace outback::detail
