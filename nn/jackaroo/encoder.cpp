// A "side" is a seat counted from the viewer. A piece's "progress" is its cells past its own Base,
// and its "stage" the quarter of the lap that it is in.

#include "outback/nn/jackaroo/encoder.hpp"

#include <algorithm>

#include "outback/engine/jackaroo/obstacles.hpp"

namespace outback {

using namespace jackaroo;

const std::string_view Encoder<Jackaroo>::training_defaults = R"(
network.width = 64
network.value_width = 16
search.sims = 0
search.value_weight = 200.0
targets.lambda = 0.7
targets.policy_memory = 0.0
targets.policy_share = 0.1
optimiser.batch = 1024
optimiser.policy_weight = 0.02
replay.reuse = 1.0
replay.window = 500000
ladder.sims = 0
ladder.games = 1000
storage.checkpoint_games = 20000
)";

namespace {

constexpr int places = home + 1;
constexpr int stages = 4;
constexpr int dangers = 16;
constexpr int prospects = 8;
constexpr int kinds = 7;

constexpr Block piece_block{"side*progress", seats * track_length};
constexpr Block danger_block = piece_block.then("side*stage*danger", seats * stages * dangers);
constexpr Block safe_block = danger_block.then("side*safe-pattern", seats * 16);
constexpr Block count_block = safe_block.then("side*home*track", seats * 25);
constexpr Block card_block = count_block.then("rank*copy*prospects", ranks * 2 * prospects);
constexpr Block hand_block = card_block.then("hand-size*after-dealer", (largest_hand + 1) * seats);
constexpr Block unseen_block = hand_block.then("unseen-entries*jacks", 9 * 5);

constexpr Block play_block{"rank*kind", ranks * kinds};
constexpr Block from_block = play_block.then("side*from", seats* places);
constexpr Block to_block = from_block.then("side*to", seats* places);
constexpr Block victim_block = to_block.then("victim-side*progress", seats* track_length + 1);

int side_of(Seat seat, Seat viewer) { return (seat - viewer) & (seats - 1); }

// 0 if protected, else how far behind the nearest opponent is, up to 14, or 15 for one that is
// just four ahead and nothing within a card behind.
int danger(Place cell, Places protected_cells, Places opponents) {
  const unsigned near = cells_from(opponents, around(cell, -13));
  const int behind = 14 - std::bit_width(near & 0x1fff);
  const int exposure = behind == 14 && (near >> 17 & 1) != 0 ? 15 : behind;
  return contains(protected_cells, cell) ? 0 : exposure;
}

void add_pieces(const Board& board, Places protected_cells, Seat viewer, Query& query) {
  for (Seat seat = 0; seat < seats; ++seat) {
    const int side = side_of(seat, viewer);
    const Places opponents = (board[seat ^ 1] | board[seat ^ 3]) & track;
    int on_the_track = 0;
    int worth = 110 * std::popcount(safe_pattern(board[seat]));
    for_each_place(board[seat] & track, [&](Place cell) {
      const int ahead = progress(seat, cell);
      const int stage = side * stages + ahead * stages / track_length;
      query.features.push_back(piece_block(side * track_length + ahead));
      query.features.push_back(
          danger_block(stage * dangers + danger(cell, protected_cells, opponents)));
      ++on_the_track;
      worth += 35 + ahead / 2;
    });
    query.features.push_back(safe_block(side * 16 + static_cast<int>(safe_pattern(board[seat]))));
    query.features.push_back(
        count_block(side * 25 + (pieces_each - count(board[seat])) * 5 + on_the_track));
    query.team_logits[side % 2] += static_cast<float>(worth) / 200;
  }
}

// A bit for each rank that could do something on this board. Splits and swaps are not looked into.
struct Prospects {
  unsigned playable = 1 << jack;
  unsigned reaches_safe = 0;
  unsigned kills = 0;

  Prospects(const Board& board, const Obstacles& obstacles, Seat seat) {
    const Places opponents = (board[seat ^ 1] | board[seat ^ 3]) & track;
    // From a bit for each number of steps to a bit for each rank.
    const auto by_rank = [](unsigned steps) {
      return (steps >> 1 & ~(1U << four | 1U << jack | 1U << king)) | (steps >> 11 & 1);
    };
    for_each_place(board[seat], [&](Place from) {
      const unsigned steps = (2U << obstacles.reach(seat, from)) - 2;
      playable |= by_rank(steps);
      if (!on_track(from)) return;
      const unsigned before_gate = (2U << std::min(steps_to_gate(seat, from), 16)) - 1;
      reaches_safe |= by_rank(steps & ~before_gate);
      kills |= by_rank(steps & before_gate & cells_from(opponents, from));
      if (!obstacles.can_go_back_four(seat, from)) return;
      playable |= 1 << four;
      // Back past the Base is nearly a lap.
      if (progress(seat, from) < 3) reaches_safe |= 1 << four;
      if (contains(opponents, around(from, -4))) kills |= 1 << four;
    });
    if (obstacles.can_enter(seat)) playable |= 1 << ace | 1 << king;
  }

  int of(Rank rank) const {
    return static_cast<int>((playable >> rank & 1) | (reaches_safe >> rank & 1) << 1 |
                            (kills >> rank & 1) << 2);
  }
};

MoveFeatures describe(const Board& board, Move move, Seat viewer) {
  const auto [from, to] = move.kind == Move::Kind::fold ? Move::Leg{home, home} : move.legs[0];
  const int side = from == to ? 0 : side_of(move.owner, viewer);
  int victim = seats * track_length;
  if (contains(board.occupied(), to)) {
    victim = side_of(board.owner(to), viewer) * track_length + progress(board.owner(to), to);
  }
  return {play_block(move.rank * kinds + static_cast<int>(move.kind)),
          from_block(side * places + progress(move.owner, from)),
          to_block(side * places + progress(move.owner, to)), victim_block(victim)};
}

}  // namespace

FeatureLayout Encoder<Jackaroo>::layout(const Jackaroo& /*game*/) {
  return {
      {piece_block, danger_block, safe_block, count_block, card_block, hand_block, unseen_block},
      {play_block, from_block, to_block, victim_block},
      "move: 0; team: (110 if Safe, 35 + progress / 2 on the track) / 200"};
}

void Encoder<Jackaroo>::encode(const Jackaroo& game, const State& state, Seat viewer,
                               std::span<const Move> moves, Query& query) {
  const Obstacles obstacles(game.rules(), state.board);
  add_pieces(state.board, obstacles.protected_cells(), viewer, query);

  const Cards hand = state.hands[viewer];
  const Prospects outlook(state.board, obstacles, state.board.played_by(viewer));
  hand.for_each_rank([&](Rank rank) {
    const int copies = std::min(hand.count(rank), 2) - 1;
    query.features.push_back(card_block((rank * 2 + copies) * prospects + outlook.of(rank)));
  });
  query.features.push_back(
      hand_block(state.hand_sizes[viewer] * jackaroo::seats + side_of(viewer, state.dealer + 1)));
  const Cards unseen = state.unseen();
  query.features.push_back(
      unseen_block((unseen.count(ace) + unseen.count(king)) * 5 + unseen.count(jack)));

  for (std::size_t i = 0; i < moves.size(); ++i) {
    query.moves[i] = describe(state.board, moves[i], viewer);
    query.move_logits[i] = 0;
  }
}

}  // namespace outback
