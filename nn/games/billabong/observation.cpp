// A token for each kangaroo: the viewer's five, then each later seat's. An action is one of the
// mover's tokens and the place where it ends. docs/python.md lists the columns.

#include <algorithm>

#include "outback/nn/games/billabong/encoder.hpp"

namespace outback {
namespace {

using namespace billabong;

// Where each part of a token begins.
constexpr int seat_at = 0;
constexpr int column_at = seat_at + max_seats;
constexpr int row_at = column_at + columns;
constexpr int racing_at = row_at + rows;
constexpr int finished_at = racing_at + 1;
constexpr int unplaced_at = finished_at + 1;
constexpr int distance_at = unplaced_at + 1;
constexpr int to_move_at = distance_at + 1;
constexpr int token_size = to_move_at + 1;

constexpr float longest_distance = 48;
// Each square before the stream is crossed, each after, and the finish.
constexpr int destinations = 2 * squares + 1;

// A mob is in no order, so its tokens go from the nearest to the finish, with the unplaced last.
int token_order(Spot spot) { return (spot == unplaced ? 255 : distance[spot]) * spot_count + spot; }

}  // namespace

DenseLayout Encoder<Billabong>::dense_layout(const Billabong& game) {
  return {{std::int64_t{game.seats()} * kangaroos_each, token_size}, kangaroos_each * destinations};
}

void Encoder<Billabong>::observe(const Billabong& game, const State& state, Seat viewer,
                                 std::span<float> observation) {
  std::ranges::fill(observation, 0.0F);
  float* token = observation.data();
  for (int place = 0; place < game.seats(); ++place) {
    const Seat seat = (viewer + place) % game.seats();
    Mob mob = state.mobs[seat];
    std::ranges::sort(mob, {}, token_order);
    for (const Spot spot : mob) {
      token[seat_at + place] = 1;
      token[to_move_at] = seat == state.turn ? 1 : 0;
      if (spot >= finished) {
        token[spot == finished ? finished_at : unplaced_at] = 1;
      } else {
        token[column_at + point_of(spot).x] = 1;
        token[row_at + point_of(spot).y] = 1;
        token[racing_at] = is_racing(spot) ? 1 : 0;
        token[distance_at] = static_cast<float>(distance[spot]) / longest_distance;
      }
      token += token_size;
    }
  }
}

int Encoder<Billabong>::action_index(const Billabong& /*game*/, const State& state, Move move) {
  const int order = token_order(Billabong::origin(state, move));
  int token = 0;
  for (const Spot spot : state.mobs[state.turn]) token += token_order(spot) < order ? 1 : 0;
  return token * destinations + move.to() / lap * squares + square_of(move.to());
}

}  // namespace outback
