// A "side" is a colour counted from the viewer's, and the "rival" is the side that moves next.

#include "outback/nn/billabong/encoder.hpp"

#include <algorithm>

#include "outback/nn/billabong/survey.hpp"

namespace outback {

using namespace billabong;
using namespace billabong::detail;

const std::string_view Encoder<Billabong>::training_defaults = R"(
search.sims = 20
search.candidates = 6
search.noise = 0.7
search.value_weight = 20.0
play.from_start = 0.2
targets.lambda = 0.9
optimiser.policy_weight = 0.15
replay.window = 300000
ladder.opponents = ["alphabeta:depth=3"]
)";

namespace {

constexpr int distances = 48;
constexpr int gains = 24;
constexpr int gaps = Gaps::count;
constexpr int leads = 81;
constexpr int signed_gains = 32;
constexpr int spreads = 33;

// Each side has its own copy of these.
constexpr Block spot_block{"spot", spot_count};
constexpr Block distance_block = spot_block.then("rank*distance", kangaroos_each* distances);
constexpr Block gain_block = distance_block.then("rank*best-gain", kangaroos_each* gains);
constexpr Block gap_block = gain_block.then("rank*gap-ahead", kangaroos_each* gaps);
constexpr Block landing_block = gap_block.then("best-landing", spot_count);
constexpr Block lead_block = landing_block.then("lead", leads);
constexpr int side_size = lead_block.end();

constexpr Block from_block{"from", spot_count};
constexpr Block to_block = from_block.then("to", spot_count);
constexpr Block move_gain_block = to_block.then("rank*gain", kangaroos_each* signed_gains);
constexpr Block spread_block = move_gain_block.then("rank*past-median", kangaroos_each* spreads);

// What a move leaves on the board. Row 0 of each is for a move that was not looked into.
constexpr int next_gains = 20;
constexpr int hind_gains = 12;
constexpr int best_rows = 1 + kangaroos_each * next_gains;
constexpr int hind_rows = 1 + hind_gains * hind_gains;
constexpr Block own_first_block = spread_block.then("then-own-best", best_rows);
constexpr Block own_second_block = own_first_block.then("then-own-second", best_rows);
constexpr Block own_hind_block = own_second_block.then("then-own-hindmost", hind_rows);
constexpr Block rival_first_block = own_hind_block.then("then-rival-best", best_rows);
constexpr Block rival_second_block = rival_first_block.then("then-rival-second", best_rows);
constexpr Block rival_hind_block = rival_second_block.then("then-rival-hindmost", hind_rows);
constexpr Block lasting_block = rival_hind_block.then("own-best-after-rival-best", best_rows);
constexpr Block stranded_block = lasting_block.then("then-hindmost-gaps", 1 + gaps * gaps);

constexpr std::array move_blocks{from_block,       to_block,          move_gain_block,
                                 spread_block,     own_first_block,   own_second_block,
                                 own_hind_block,   rival_first_block, rival_second_block,
                                 rival_hind_block, lasting_block,     stranded_block};

void add_side(const Mob& mob, const Side& side, std::span<const Move> moves, const Gaps& spacing,
              Seat seat, int offset, Query& query) {
  // The gain above the landing spot, so that one maximum finds both.
  std::array<int, kangaroos_each> best{};
  for (const Move move : moves) {
    const int gain = side.walks[move.kangaroo()] - distance[move.to()];
    best[move.kangaroo()] = std::max(best[move.kangaroo()], gain * 1024 + move.to());
  }
  const auto add = [&](Feature feature) { query.features.push_back(offset + feature); };
  for (int rank = 0; rank < kangaroos_each; ++rank) {
    const int i = side.by_rank[rank];
    add(distance_block(rank * distances + std::min(side.walks[i], distances - 1)));
    if (mob[i] == finished) continue;
    add(spot_block(mob[i]));
    add(gain_block(rank * gains + std::min(best[i] / 1024, gains - 1)));
    add(gap_block(rank * gaps + spacing.ahead_of(seat, i)));
  }
  add(landing_block(moves.empty() ? unplaced : std::ranges::max(best) % 1024));
}

struct Consequences {
  int own_first = 0;
  int own_second = 0;
  int own_hind = 0;
  int rival_first = 0;
  int rival_second = 0;
  int rival_hind = 0;
  int lasting = 0;
  int stranded = 0;
};

// The jumps that a move opens or blocks, for both sides. No sum of rows for squares can see those,
// but this costs three move generations.
Consequences look_into(Move move, State state, int players) {
  const auto row = [](BestMoves::Best best) {
    return 1 + best.rank() * next_gains + std::min(best.gain(), next_gains - 1);
  };
  const auto hind_row = [](const BestMoves& best) {
    const auto gain = [&](int rank) { return std::min(best.by_rank[rank].gain(), hind_gains - 1); };
    return 1 + gain(0) * hind_gains + gain(1);
  };
  const Seat seat = state.turn;
  const Seat rival = (seat + 1) % players;
  state.mobs[seat][move.kangaroo()] = move.to();
  const Side own_side(state.mobs[seat]);
  const Side rival_side(state.mobs[rival]);
  const BestMoves own(state, players, seat, own_side);
  const BestMoves theirs(state, players, rival, rival_side);
  const Gaps spacing(state, players);
  Consequences rows{.own_first = row(own.first),
                    .own_second = row(own.second),
                    .own_hind = hind_row(own),
                    .rival_first = row(theirs.first),
                    .rival_second = row(theirs.second),
                    .rival_hind = hind_row(theirs),
                    .stranded = 1 + spacing.ahead_of(seat, own_side.by_rank[0]) * gaps +
                                spacing.ahead_of(rival, rival_side.by_rank[0])};
  if (state.to_place <= 1 && theirs.first.gain() > 0) {
    const Move reply = theirs.first.move();
    state.mobs[rival][reply.kangaroo()] = reply.to();
    rows.lasting = row(BestMoves(state, players, seat, own_side).first);
  }
  return rows;
}

void add_moves(const State& state, int players, const Side& side, std::span<const Move> moves,
               Query& query) {
  const int least_gain_looked_into = state.to_place > 0 ? -8 : -1;
  const auto set_move = query.move_setter<move_blocks.size()>(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const int kangaroo = moves[i].kangaroo();
    const int rank = side.rank[kangaroo];
    const int left = distance[moves[i].to()];
    const int gain = side.walks[kangaroo] - left;
    const Consequences then = query.thorough && gain >= least_gain_looked_into
                                  ? look_into(moves[i], state, players)
                                  : Consequences();
    set_move(i,
             {from_block(state.mobs[state.turn][kangaroo]), to_block(moves[i].to()),
              move_gain_block(rank * signed_gains + std::clamp(gain + 8, 0, signed_gains - 1)),
              spread_block(rank * spreads +
                           std::clamp(side.median - left + spreads / 2, 0, spreads - 1)),
              own_first_block(then.own_first), own_second_block(then.own_second),
              own_hind_block(then.own_hind), rival_first_block(then.rival_first),
              rival_second_block(then.rival_second), rival_hind_block(then.rival_hind),
              lasting_block(then.lasting), stranded_block(then.stranded)},
             0.7F * static_cast<float>(std::min(gain, 8)));
  }
}

}  // namespace

FeatureLayout Encoder<Billabong>::layout(const Billabong& game) {
  FeatureLayout layout{{},
                       {move_blocks.begin(), move_blocks.end()},
                       "move: 0.7 * min(gain, 8); team: -distance / 20"};
  for (int side = 0; side < game.seats(); ++side) {
    for (Block block :
         {spot_block, distance_block, gain_block, gap_block, landing_block, lead_block}) {
      block.offset += side * side_size;
      layout.position.push_back(block);
    }
  }
  return layout;
}

void Encoder<Billabong>::encode(const Billabong& game, const State& state, Seat viewer,
                                std::span<const Move> moves, Query& query) {
  const int players = game.seats();
  const Gaps spacing(state, players);
  std::array<int, max_seats> totals{};
  for (int slot = 0; slot < players; ++slot) {
    const Seat seat = viewer + slot < players ? viewer + slot : viewer + slot - players;
    const Side side(state.mobs[seat]);
    // What each rival could do next costs a move generation, and is worth it.
    Moves generated;
    const bool given = slot == 0 && !moves.empty() && state.to_place == 0;
    if (!given && state.to_place == 0) add_race_moves(state, players, seat, generated);
    add_side(state.mobs[seat], side, given ? moves : std::span<const Move>(generated), spacing,
             seat, slot * side_size, query);
    if (slot == 0) add_moves(state, players, side, moves, query);
    totals[slot] = side.total;
    query.team_logits[slot] = static_cast<float>(totals[0] - side.total) / 20;
    // The viewer's own block holds how far it has to go, in place of a lead over itself.
    const int lead = slot == 0 ? side.total / 2 : side.total - totals[0] + leads / 2;
    query.features.push_back(slot * side_size + lead_block(std::clamp(lead, 0, leads - 1)));
  }
}

}  // namespace outback
