// A token for each piece, the viewer's four and then each later seat's, and a last one for the
// cards. Actions name pieces by their tokens. docs/python.md lists the columns and the actions.

#include <algorithm>

#include "outback/nn/games/jackaroo/encoder.hpp"

namespace outback {
namespace {

using namespace jackaroo;

constexpr int pieces = seats * pieces_each;

// Where each part of a piece's token begins.
constexpr int seat_at = 0;
constexpr int place_at = seat_at + seats;
constexpr int progress_at = place_at + home + 1;
constexpr int token_size = progress_at + 1;

// And of the cards' token.
constexpr int hand_at = 0;
constexpr int unseen_at = hand_at + ranks;
constexpr int hand_size_at = unseen_at + ranks;
constexpr int turn_at = hand_size_at + seats;
constexpr int dealer_at = turn_at + seats;
constexpr int burned_at = dealer_at + seats;

// The kinds of action.
constexpr Block step_actions{"card*piece", ranks * pieces_each};
constexpr Block enter_actions = step_actions.then("ace or king", 2);
constexpr Block push_actions = enter_actions.then("piece", pieces);
constexpr Block split_actions =
    push_actions.then("piece*piece*steps", pieces_each * pieces_each * 6);
constexpr Block swap_actions = split_actions.then("pair", pieces*(pieces - 1) / 2);
constexpr Block discard_actions = swap_actions.then("card", ranks);
constexpr Block burn_action = discard_actions.then("burn", 1);
constexpr Block fold_action = burn_action.then("fold", 1);

int seat_from(Seat viewer, Seat seat) { return (seat + seats - viewer) % seats; }

// A seat's tokens go from its piece that is furthest on, with those at Home last.
int token_in_seat(const Board& board, Seat seat, Place place) {
  int ahead = 0;
  for_each_place(board[seat], [&](Place other) {
    ahead += progress(seat, other) > progress(seat, place) ? 1 : 0;
  });
  return ahead;
}

int token_of(const Board& board, Seat viewer, Seat seat, Place place) {
  return seat_from(viewer, seat) * pieces_each + token_in_seat(board, seat, place);
}

int steps_in(Seat seat, Move::Leg leg) {
  if (!on_track(leg.from)) return leg.to - leg.from;
  if (on_track(leg.to)) return around(leg.to, -leg.from);
  return steps_to_gate(seat, leg.from) + 1 + leg.to - first_safe;
}

void observe_pieces(const Board& board, Seat viewer, Seat seat, std::span<float> observation) {
  const auto token = [&](int index) {
    return observation.subspan(std::size_t{token_size} * index, token_size);
  };
  const int first = seat_from(viewer, seat) * pieces_each;
  for (int piece = 0; piece < pieces_each; ++piece) {
    token(first + piece)[seat_at + seat_from(viewer, seat)] = 1;
    token(first + piece)[place_at + home] = piece < count(board[seat]) ? 0 : 1;
  }
  for_each_place(board[seat], [&](Place place) {
    const auto columns = token(first + token_in_seat(board, seat, place));
    columns[place_at + progress(viewer, place)] = 1;
    columns[progress_at] = static_cast<float>(progress(seat, place) + 1) / home;
  });
}

void observe_cards(const State& state, Seat viewer, std::span<float> token) {
  for (Rank rank = 0; rank < ranks; ++rank) {
    token[hand_at + rank] = static_cast<float>(state.hands[viewer].count(rank)) / suits;
    token[unseen_at + rank] = static_cast<float>(state.unseen().count(rank)) / suits;
  }
  for (Seat seat = 0; seat < seats; ++seat) {
    token[hand_size_at + seat_from(viewer, seat)] =
        static_cast<float>(state.hand_sizes[seat]) / largest_hand;
  }
  token[turn_at + seat_from(viewer, state.turn)] = 1;
  token[dealer_at + seat_from(viewer, state.dealer)] = 1;
  token[burned_at] = state.burned ? 1 : 0;
}

}  // namespace

DenseLayout Encoder<Jackaroo>::dense_layout(const Jackaroo& /*game*/) {
  return {{pieces + 1, token_size}, fold_action.end()};
}

void Encoder<Jackaroo>::observe(const Jackaroo& /*game*/, const State& state, Seat viewer,
                                std::span<float> observation) {
  std::ranges::fill(observation, 0.0F);
  for (Seat seat = 0; seat < seats; ++seat) observe_pieces(state.board, viewer, seat, observation);
  observe_cards(state, viewer, observation.last(token_size));
}

int Encoder<Jackaroo>::action_index(const Jackaroo& /*game*/, const State& state, Move move) {
  const Board& board = state.board;
  const auto [first, second] = move.legs;
  const auto own_token = [&](Place place) { return token_in_seat(board, move.owner, place); };
  const auto token = [&](Place cell) {
    return token_of(board, state.turn, board.owner(cell), cell);
  };
  switch (move.kind) {
    case Move::Kind::discard:
      return discard_actions(move.rank);
    case Move::Kind::burn:
      return burn_action(0);
    case Move::Kind::fold:
      return fold_action(0);
    case Move::Kind::swap: {
      const auto [low, high] = std::minmax({token(first.from), token(first.to)});
      return swap_actions(high * (high - 1) / 2 + low);
    }
    case Move::Kind::split:
      return split_actions((own_token(first.from) * pieces_each + own_token(second.from)) * 6 +
                           steps_in(move.owner, first) - 1);
    case Move::Kind::step:
    case Move::Kind::sweep:
      break;
  }
  if (first.from == home) return enter_actions(move.rank == ace ? 0 : 1);
  if (move.owner != board.played_by(state.turn)) return push_actions(token(first.from));
  // A Jack makes no steps, so its numbers are free for the Ace's eleven.
  const Rank card = move.rank == ace && steps_in(move.owner, first) == 11 ? jack : move.rank;
  return step_actions(card * pieces_each + own_token(first.from));
}

}  // namespace outback
