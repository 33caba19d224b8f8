#pragma once

// Billabong's geometry, and the tables that follow from it.

#include <array>
#include <cstdint>

namespace outback::billabong {

inline constexpr int columns = 16;
inline constexpr int rows = 14;
inline constexpr int squares = columns * rows;
inline constexpr int kangaroos_each = 5;

// Counted from zero, unlike the notation.
struct Point {
  int x;
  int y;

  constexpr Point operator+(Point step) const { return {x + step.x, y + step.y}; }
  constexpr Point operator*(int times) const { return {x * times, y * times}; }
  constexpr bool operator==(const Point&) const = default;
};

inline constexpr std::array<Point, 8> directions{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

constexpr bool on_board(Point p) { return p.x >= 0 && p.x < columns && p.y >= 0 && p.y < rows; }
constexpr bool in_lake(Point p) { return p.x >= 6 && p.x <= 9 && p.y >= 6 && p.y <= 7; }
constexpr bool is_land(Point p) { return on_board(p) && !in_lake(p); }
constexpr int square_at(Point p) { return p.y * columns + p.x; }

// A kangaroo's square, plus `lap` once it is racing. Two more values stand for off the board.
using Spot = std::uint16_t;
inline constexpr Spot lap = 256;
inline constexpr Spot finished = 2 * lap;
inline constexpr Spot unplaced = finished + 1;
inline constexpr int spot_count = unplaced + 1;

constexpr int square_of(Spot spot) { return spot % lap; }
constexpr Point point_of(Spot spot) { return {spot % columns, square_of(spot) / columns}; }
constexpr bool is_racing(Spot spot) { return (spot & lap) != 0; }

// Where one step leaves a kangaroo, with any crossing of the stream counted. Both squares are land.
constexpr Spot after_step(Spot spot, Point step) {
  const Point from = point_of(spot);
  const Point to = from + step;
  const bool below_lake = to.y >= 8;
  int laps = is_racing(spot) ? 1 : 0;
  if (below_lake && from.x == 8 && to.x == 7) ++laps;
  if (below_lake && from.x == 7 && to.x == 8) laps = 0;
  return laps == 2 ? finished : static_cast<Spot>(laps * lap + square_at(to));
}

// The fewest walks that finish a kangaroo on an empty board. Zero when it is off the board.
extern const std::array<std::uint8_t, spot_count> distance;

// round(1000 * distance^2.5): a kangaroo's share of its player's cost in the yardsticks.
extern const std::array<int, spot_count> cost;

}  // namespace outback::billabong
