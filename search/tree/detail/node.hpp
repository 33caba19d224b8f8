#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <new>
#include <span>
#include <type_traits>

#include <hwy/highway.h>
#include <tbb/spin_mutex.h>

#include "outback/engine/game.hpp"
#include "outback/search/proof.hpp"
#include "outback/search/softmax.hpp"
#include "outback/search/tree/detail/arena.hpp"

namespace outback::detail {

namespace hn = hwy::HWY_NAMESPACE;

// In a hidden game one edge leads to many views. They form a digital search tree on `key`.
struct ViewLinks {
  std::uint64_t key = 0;
  std::array<std::atomic<Link>, 2> siblings{};
};

// A decision below the root. In memory this header is followed by three arrays of floats (priors,
// visits, totals), each padded to whole vectors, and then by the edges. Totals are for the mover.
//
// Where threads share a tree, they hold `mutex` for every call but the constructor.
template <class Move, bool IsHidden = false>
class alignas(32) Node {
 public:
  struct Edge {
    std::atomic<Link> child;
    Proof proof;
    Move move;
  };

  static constexpr std::size_t bytes_for(int moves) {
    return sizeof(Node) + 3 * sizeof(float) * padded(moves) + sizeof(Edge) * moves;
  }

  Node(Seat mover, std::span<const Move> moves, std::span<const float> logits, float temperature)
      : mover_(mover), size_(moves.size()) {
    const Tag tag;
    const int size = size_;
    const auto uniform = hn::Set(tag, 1.0F / static_cast<float>(size));
    for (int i = 0; i < padded(size); i += lanes) {
      const auto real = hn::FirstN(tag, std::max(size - i, 0));
      hn::Store(hn::IfThenElse(real, uniform, hn::Set(tag, never)), tag, priors() + i);
      hn::Store(hn::Zero(tag), tag, visits() + i);
      hn::Store(hn::Zero(tag), tag, totals() + i);
    }
    if (!logits.empty()) softmax(logits, {priors(), logits.size()}, temperature);
    for (int i = 0; i < size; ++i) new (edges() + i) Edge{0, {}, moves[i]};
  }

  Seat mover() const { return mover_; }
  Edge& edge(int index) { return edges()[index]; }
  float visits_of(int index) { return visits()[index]; }
  ViewLinks& view() { return extra_; }

  // True once, when it has a choice of moves and has had this many visits.
  bool claim_second_look(float visits) {
    if (visits_ < visits || has_second_look_ || size_ == 1) return false;
    has_second_look_ = true;
    return true;
  }

  void replace_priors(std::span<const float> logits, float temperature, Team team) {
    softmax(logits, {priors(), logits.size()}, temperature);
    for (int i = 0; i < size_; ++i) {
      if (edge(i).proof.loses(team)) priors()[i] = never;
    }
  }

  // PUCT (Silver et al., 2017): the edge with the highest Q + c P sqrt(N) / (1 + n). An edge not
  // yet tried has the node's own mean for its Q, plus a bonus.
  int select(float exploration, float untried_bonus) {
    if (proven_edge_ >= 0) return proven_edge_;
    const Tag tag;
    const float all_visits = std::max(visits_, 1.0F);
    const auto untried = hn::Set(tag, total_ / all_visits + untried_bonus);
    const auto scale = hn::Set(tag, exploration * std::sqrt(all_visits));
    const auto one = hn::Set(tag, 1.0F);
    const hn::RebindToSigned<Tag> index_tag;
    auto best = hn::Set(tag, never);
    // Each score carries its index in its lowest bits, so that one maximum finds both.
    constexpr int index_bits = 1023;
    for (int i = 0; i < size_; i += lanes) {
      const auto count = hn::Load(tag, visits() + i);
      const auto mean = hn::Div(hn::Load(tag, totals() + i), hn::Max(count, one));
      const auto bonus = hn::Div(hn::Load(tag, priors() + i), hn::Add(count, one));
      const auto score =
          hn::MulAdd(scale, bonus, hn::IfThenElse(hn::Eq(count, hn::Zero(tag)), untried, mean));
      const auto tagged = hn::OrAnd(hn::Iota(index_tag, i), hn::BitCast(index_tag, score),
                                    hn::Set(index_tag, ~index_bits));
      best = hn::Max(best, hn::BitCast(tag, tagged));
    }
    return hn::GetLane(hn::BitCast(index_tag, hn::MaxOfLanes(tag, best))) & index_bits;
  }

  // The node's own evaluation counts as its first visits.
  void record_own(const Values& values, float weight) {
    visits_ = weight;
    total_ = weight * values[mover_];
    if constexpr (!IsHidden) extra_ = values;
    is_valued_ = true;
  }

  // A virtual loss: it turns other threads away until record() takes it back.
  void reserve(int index) {
    visits()[index] += 1;
    totals()[index] -= 1;
  }

  void record(int index, float value, bool reserved) {
    visits()[index] += reserved ? 0.0F : 1.0F;
    totals()[index] += reserved ? value + 1 : value;
    visits_ += 1;
    total_ += value;
    if (visits_ >= most_visits) halve_counts();
  }

  // Moves the node's estimate towards the values that were just recorded for an edge, and returns
  // those that bring the mean of the edge above to the same estimate. A plain mean would count
  // every move that was tried, though the mover will not play the bad ones.
  Values update_estimate(int index, Values values, float own_weight, float sharpness) {
    if (!is_valued_) return values;
    Values& estimate = extra_;
    const float trails_by = std::max(estimate[mover_] - totals()[index] / visits()[index], 0.0F);
    const float rate = 1 / ((1 + sharpness * trails_by) * visits_);
    const float visits_above = std::max(visits_ - own_weight + 1, 1.0F);
    for (Seat seat = 0; seat < max_seats; ++seat) {
      const float change = rate * (values[seat] - estimate[seat]);
      values[seat] = estimate[seat] + visits_above * change;
      estimate[seat] += change;
    }
    return values;
  }

  // Takes the proof of the position after an edge, and returns this node's if that settles it.
  // A seat that loses whatever it does is taken to choose the slowest loss.
  Proof prove(int index, Proof proof, Team team) {
    edge(index).proof = proof;
    if (proof.loses(team)) priors()[index] = never;
    const std::span all(edges(), size_);
    if (!proof.wins(team) && proven_edge_ < 0 &&
        !std::ranges::all_of(all, [](const Edge& each) { return each.proof.known(); })) {
      return {};
    }
    const auto best =
        std::ranges::max_element(all, {}, [&](const Edge& each) { return each.proof.rank(team); });
    proven_edge_ = static_cast<std::int16_t>(best - all.begin());
    Proof own = best->proof.one_ply_earlier();
    for (const Edge& each : all) own.assumed |= own.is_doubted_by(each.proof, team) ? 1 : 0;
    return own;
  }

  // The edge that best play is expected to take, or -1 if none was tried.
  int principal_edge() {
    if (proven_edge_ >= 0) return proven_edge_;
    const float* most = std::max_element(visits(), visits() + size_);
    return *most > 0 ? static_cast<int>(most - visits()) : -1;
  }

  tbb::spin_mutex mutex;

 private:
  using Tag = hn::CappedTag<float, 8>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
  // A prior that keeps an edge from being chosen. Finite, so that it can carry an index.
  static constexpr float never = -1e20F;
  // Beyond this a float total would start to lose the values added to it.
  static constexpr float most_visits = 1 << 20;

  static constexpr int padded(int moves) { return (moves + 7) & ~7; }

  float* priors() { return reinterpret_cast<float*>(this + 1); }
  float* visits() { return priors() + padded(size_); }
  float* totals() { return visits() + padded(size_); }
  Edge* edges() { return reinterpret_cast<Edge*>(totals() + padded(size_)); }

  void halve_counts() {
    visits_ /= 2;
    total_ /= 2;
    for (int i = 0; i < size_; ++i) {
      if (visits()[i] < 2) continue;
      visits()[i] /= 2;
      totals()[i] /= 2;
    }
  }

  std::uint8_t mover_;
  bool has_second_look_ = false;
  bool is_valued_ = false;  // a forced move's node is not
  std::uint16_t size_;
  std::int16_t proven_edge_ = -1;
  float visits_ = 0;
  float total_ = 0;
  // Each kind of game needs one of these, and the header has room for one.
  std::conditional_t<IsHidden, ViewLinks, Values> extra_{};
};

}  // namespace outback::detail
