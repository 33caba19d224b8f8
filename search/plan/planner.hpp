#pragma once

#include "outback/engine/base/error.hpp"
#include "outback/search/plan/beam.hpp"
#include "outback/search/plan/limits.hpp"

namespace outback {

template <class Move>
struct PlannedMoves {
  std::vector<Move> moves;
  bool optimal = false;  // it is proven that no plan is shorter
};

namespace detail {

// Each beam is a few times as wide as the last, but one that the deadline cuts short is wasted. So
// when time is left for only one more, that one takes most of it.
inline std::int64_t next_width(std::int64_t width, double ms_taken, double ms_left) {
  constexpr double growth = 3;
  const double affordable = 0.75 * ms_left / std::max(ms_taken, 1e-3);
  const double factor = affordable < growth * (growth + 1) ? std::max(affordable, 0.5) : growth;
  return std::max<std::int64_t>(static_cast<std::int64_t>(factor * static_cast<double>(width)), 1);
}

}  // namespace detail

// The fewest moves that can be found to finish in, by ever wider beams. Each looks only for a plan
// shorter than the best so far. Throws an InputError if it finds no plan at all.
template <PlannableGame G>
PlannedMoves<typename G::Move> find_plan(const typename G::Solitaire& solitaire,
                                         const PlanLimits& limits,
                                         const ParallelFor& parallel = serial_for) {
  using Beam = detail::Beam<G>;
  constexpr std::int64_t first_width = 4;
  const auto started = Clock::now();
  const Deadline deadline({.ms = limits.ms, .stop = limits.stop});

  PlannedMoves<typename G::Move> best;
  typename Beam::Shape shape{std::min(first_width, limits.width.value_or(first_width)),
                             longest_plan};
  // The first beam is quick and is never cut short, so that there is a plan to give.
  for (Deadline due; !due.passed(); due = deadline) {
    const auto beam_started = Clock::now();
    Beam beam(solitaire, shape);
    if (auto moves = beam.search(due, parallel)) {
      best.moves = std::move(*moves);
      shape.most_moves = static_cast<int>(best.moves.size()) - 1;
    }
    best.optimal =
        beam.was_exhaustive() || shape.most_moves < solitaire.fewest_moves(solitaire.start());
    if (best.optimal) break;

    const std::int64_t widest = Beam::widest_within(limits.memory_bytes, shape.most_moves);
    if (limits.width && shape.width >= std::min(*limits.width, widest)) break;
    // Once memory stops the beams from growing, they differ by noise.
    if (shape.width >= widest) shape.noise = hash_of(limits.seed, shape.noise);
    const double ms_left = limits.ms && !limits.width ? *limits.ms - 1000 * seconds_since(started)
                                                      : std::numeric_limits<double>::infinity();
    shape.width =
        std::min({detail::next_width(shape.width, 1000 * seconds_since(beam_started), ms_left),
                  widest, limits.width.value_or(widest)});
  }
  if (!best.moves.empty()) return best;
  throw_if_interrupted();
  if (best.optimal)
    refuse("the mover cannot finish within {} moves while the others stand still", longest_plan);
  refuse("no plan was found: the others may be blocking the way, or it may need more time");
}

}  // namespace outback
