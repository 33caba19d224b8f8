#include "outback/engine/billabong/detail/checker.hpp"

#include <algorithm>
#include <cstdlib>

#include "outback/engine/base/error.hpp"

namespace outback::billabong {

std::string point_text(Point point) {
  return std::to_string(point.x + 1) + "," + std::to_string(point.y + 1);
}

Checker::Checker(const State& state) : state_(state) {
  for (const Mob& mob : state.mobs) {
    for (const Spot spot : mob) {
      if (spot >= finished) continue;
      occupied_.set(square_of(spot));
      kangaroos_.push_back(point_of(spot));
    }
  }
  std::ranges::sort(kangaroos_, {}, square_at);
}

Checker::Fault Checker::fault_at(Point point) const {
  if (!on_board(point)) return Fault::off_board;
  if (in_lake(point)) return Fault::lake;
  return occupied(point) ? Fault::blocked : Fault::none;
}

Checker::Step Checker::hop(Spot from, Point pivot) const {
  const Point start = point_of(from);
  const Point offset = pivot + start * -1;
  const int gap = std::max(std::abs(offset.x), std::abs(offset.y));
  if (gap == 0 || (offset.x != 0 && offset.y != 0 && std::abs(offset.x) != std::abs(offset.y))) {
    return {Fault::out_of_line, from, pivot};
  }
  const Point step{std::clamp(offset.x, -1, 1), std::clamp(offset.y, -1, 1)};
  Spot spot = from;
  for (int d = 1; d <= 2 * gap; ++d) {
    const Point point = start + step * d;
    if (d != gap && fault_at(point) != Fault::none) return {fault_at(point), from, point};
    if (spot != finished) spot = after_step(spot, step);
  }
  return {Fault::none, spot, pivot};
}

void Checker::require_vacant_land(Point point) const {
  if (in_lake(point)) refuse("{} is in the lake", point_text(point));
  if (occupied(point)) refuse("{} is occupied", point_text(point));
}

int Checker::racer_at(Point point) const {
  if (state_.to_place > 0) refuse("the race has not begun: place a kangaroo, as in 'P 12,10'");
  for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
    const Spot spot = state_.mobs[state_.turn][kangaroo];
    if (spot != finished && point_of(spot) == point) return kangaroo;
  }
  if (occupied(point)) refuse("the kangaroo on {} is another player's", point_text(point));
  refuse("there is no kangaroo on {}", point_text(point));
}

int Checker::first_kangaroo(bool placed) const {
  const Mob& mob = state_.mobs[state_.turn];
  const auto wanted = [&](Spot spot) { return placed ? spot < finished : spot == unplaced; };
  return static_cast<int>(std::ranges::find_if(mob, wanted) - mob.begin());
}

Move Checker::place(Point point) const {
  if (state_.to_place == 0) refuse("every kangaroo is placed: walk or jump");
  require_vacant_land(point);
  return Move::of(first_kangaroo(false), square_at(point));
}

Move Checker::walk(Point from, Point to) const {
  const int kangaroo = racer_at(from);
  const Point step = to + from * -1;
  if (std::ranges::find(directions, step) == directions.end()) {
    refuse("a walk is one square, and {} is not next to {}", point_text(to), point_text(from));
  }
  require_vacant_land(to);
  return Move::of(kangaroo, after_step(state_.mobs[state_.turn][kangaroo], step));
}

Move Checker::jump(Point from, const std::vector<Point>& pivots) const {
  const int kangaroo = racer_at(from);
  Spot spot = state_.mobs[state_.turn][kangaroo];
  for (const Point pivot : pivots) {
    if (spot == finished)
      refuse("the kangaroo has finished before the pivot {}", point_text(pivot));
    if (!occupied(pivot)) {
      refuse("there is no kangaroo on {} to hop over (a jump lists pivots, not landing squares)",
             point_text(pivot));
    }
    const std::string here = point_text(point_of(spot));
    const Step step = hop(spot, pivot);
    switch (step.fault) {
      case Fault::out_of_line:
        refuse("the pivot {} is not along a row, column or diagonal from {}", point_text(pivot),
               here);
      case Fault::off_board:
        refuse("the hop from {} over {} leaves the board", here, point_text(pivot));
      case Fault::lake:
        refuse("the path from {} crosses the lake", here);
      case Fault::blocked:
        refuse("the path from {} over {} is blocked by the {} on {}", here, point_text(pivot),
               step.obstacle == from ? "referee" : "kangaroo", point_text(step.obstacle));
      case Fault::none:
        spot = step.landing;
    }
  }
  return Move::of(kangaroo, spot);
}

Move Checker::pass() const {
  const Move move = legal_moves().front();
  if (move.to() != state_.mobs[state_.turn][move.kangaroo()]) {
    refuse("only a player with no other move may pass");
  }
  return move;
}

std::vector<Checker::Route> Checker::routes(int kangaroo, std::optional<Move> wanted) const {
  const Spot from = state_.mobs[state_.turn][kangaroo];
  std::vector<Route> found;
  if (from >= finished) return found;
  std::bitset<finished + squares> reached;
  const auto is_new = [&](Spot landing, Point end) {
    const int index = landing == finished ? finished + square_at(end) : landing;
    if (reached[index]) return false;
    reached.set(index);
    return true;
  };

  for (const Point step : directions) {
    const Point to = point_of(from) + step;
    if (fault_at(to) == Fault::none && is_new(after_step(from, step), to))
      found.push_back({Move::of(kangaroo, after_step(from, step)), {}, to});
  }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): `found` grows meanwhile.
  const auto hop_on = [&](const Route route) {
    if (route.move.to() == finished) return;
    for (const Point pivot : kangaroos_) {
      const Step step = hop(route.move.to(), pivot);
      const Point end = pivot * 2 + route.end * -1;
      if (step.fault != Fault::none || !is_new(step.landing, end)) continue;
      found.push_back({Move::of(kangaroo, step.landing), route.pivots, end});
      found.back().pivots.push_back(pivot);
    }
  };
  if (wanted && std::ranges::count(found, *wanted, &Route::move) > 0) return found;
  std::size_t next = found.size();
  hop_on({Move::of(kangaroo, from), {}, point_of(from)});
  for (; next < found.size() && found[next].move != wanted; ++next) hop_on(found[next]);
  return found;
}

Checker::Route Checker::route(Move move) const {
  const auto all = routes(move.kangaroo(), move);
  const auto found = std::ranges::find(all, move, &Route::move);
  if (found == all.end()) throw std::logic_error("a generated move has no legal route");
  return *found;
}

std::string Checker::text(const Route& route) const {
  const Point from = point_of(state_.mobs[state_.turn][route.move.kangaroo()]);
  if (route.pivots.empty()) return "W " + point_text(from) + " " + point_text(route.end);
  std::string text = "J " + point_text(from);
  for (const Point pivot : route.pivots) (text += ' ') += point_text(pivot);
  return text;
}

std::vector<Move> Checker::legal_moves() const {
  std::vector<Move> moves;
  if (state_.result != unfinished) return moves;
  if (state_.to_place > 0) {
    for (Spot square = 0; square < squares; ++square) {
      if (fault_at(point_of(square)) == Fault::none) moves.push_back(place(point_of(square)));
    }
    return moves;
  }
  for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
    for (const Route& route : routes(kangaroo)) {
      if (std::ranges::count(moves, route.move) == 0) moves.push_back(route.move);
    }
  }
  if (moves.empty()) {
    const int kangaroo = first_kangaroo(true);
    moves.push_back(Move::of(kangaroo, state_.mobs[state_.turn][kangaroo]));
  }
  return moves;
}

}  // namespace outback::billabong
