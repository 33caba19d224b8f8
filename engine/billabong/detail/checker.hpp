#pragma once

// The rules written plainly, a step at a time. They judge typed moves and say which rule one
// breaks, find a route to print for each move, and are the reference for the fast generator.

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "outback/engine/billabong/state.hpp"

namespace outback::billabong {

std::string point_text(Point point);

class Checker {
 public:
  struct Route {
    Move move;
    std::vector<Point> pivots;  // none for a walk
    Point end{};                // the square that it lands on, even to finish
  };

  explicit Checker(const State& state);

  // These throw an InputError if the move is illegal.
  Move place(Point point) const;
  Move walk(Point from, Point to) const;
  Move jump(Point from, const std::vector<Point>& pivots) const;
  Move pass() const;

  // A route to each spot that this kangaroo can reach, and to each square that it can finish on:
  // walks first, then by the number of hops. It may stop once it has one for `wanted`.
  std::vector<Route> routes(int kangaroo, std::optional<Move> wanted = {}) const;
  // The first of those that makes this legal walk or jump.
  Route route(Move move) const;
  std::vector<Move> legal_moves() const;
  std::string text(const Route& route) const;

 private:
  enum class Fault : std::uint8_t { none, out_of_line, off_board, lake, blocked };
  struct Step {
    Fault fault;
    Spot landing;
    Point obstacle;
  };

  bool occupied(Point point) const { return on_board(point) && occupied_[square_at(point)]; }
  Fault fault_at(Point point) const;
  Step hop(Spot from, Point pivot) const;
  void require_vacant_land(Point point) const;
  int racer_at(Point point) const;
  int first_kangaroo(bool placed) const;

  State state_;
  std::bitset<squares> occupied_;  // the referee keeps the jumper's square occupied
  std::vector<Point> kangaroos_;   // by row, then column
};

}  // namespace outback::billabong
