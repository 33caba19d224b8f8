// Side 0 is the viewer. A "threat" is an empty cell that would complete four, and a line is "open"
// to a side while the other has no stone in it. The board is mirrored to one of its two forms.

#include "outback/nn/games/connect4/encoder.hpp"

#include <algorithm>
#include <bit>

namespace outback {

using namespace connect4;

const std::string_view Encoder<Connect4>::training_defaults = R"(
search.sims = 48
search.value_weight = 5.0
play.random_moves = 16
targets.lambda = 0.7
optimiser.batch = 512
optimiser.learning_rate = 0.015
replay.window = 1000000
ladder.opponents = ["alphabeta:depth=6"]
storage.checkpoint_games = 20000
)";

namespace {

constexpr int bits = 8 * columns;
constexpr int column_patterns = 128;

constexpr Block stone_block{"side*cell", 2 * bits};
constexpr Block threat_block = stone_block.then("side*threat", 2 * bits);
constexpr Block column_block = threat_block.then("column*stones", columns* column_patterns);
constexpr Block line_block = column_block.then("side*direction*start*open-line", 2 * 3 * 32 * 16);
constexpr Block ply_block = line_block.then("ply", cells + 1);

constexpr Block cell_block{"cell", bits};
constexpr Block stack_block = cell_block.then("column*stones", columns* column_patterns);
constexpr Block makes_block = stack_block.then("row*threats-made*forcing", rows * 4 * 4 * 2);
constexpr Block spoils_block = makes_block.then("cell*threats-above", bits * 8);

// Decisive: a position or move that the next two plies settle.
constexpr float decisive = 8;

template <class Visit>
void for_each_bit(Bitboard set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

Bitboard mirrored(Bitboard stones) { return __builtin_bswap64(stones) >> 8; }

Bitboard threats(Bitboard stones, Bitboard occupied) {
  Bitboard completing = 0;
  for (const int step : line_steps) {
    const Bitboard after_two = stones << step & stones << 2 * step;
    const Bitboard before_two = stones >> step & stones >> 2 * step;
    completing |= after_two & (stones << 3 * step | stones >> step);
    completing |= before_two & (stones >> 3 * step | stones << step);
  }
  return completing & all_cells & ~occupied;
}

// The viewer's stones, with a bit above the top stone to mark the height.
int column_pattern(Bitboard own, Bitboard occupied, int column) {
  return column * column_patterns +
         static_cast<int>((own + occupied + bottom_row) >> 8 * column & 127);
}

// Lines across columns in which the side has two stones or more. The column block covers the rest.
void add_open_lines(int side, Bitboard stones, Bitboard rival, Query& query) {
  const Bitboard free = all_cells & ~rival;
  for (int direction = 0; direction < 3; ++direction) {
    const int step = line_steps[direction + 1];
    const Bitboard a = stones;
    const Bitboard b = stones >> step;
    const Bitboard c = stones >> 2 * step;
    const Bitboard d = stones >> 3 * step;
    const Bitboard open = free & free >> step & free >> 2 * step & free >> 3 * step;
    for_each_bit(open & ((a & b) | (c & d) | ((a | b) & (c | d))), [&](int start) {
      const auto pattern =
          (a >> start & 1) | (b >> start & 1) << 1 | (c >> start & 1) << 2 | (d >> start & 1) << 3;
      query.features.push_back(
          line_block(((side * 3 + direction) * 32 + start) * 16 + static_cast<int>(pattern)));
    });
  }
}

}  // namespace

FeatureLayout Encoder<Connect4>::layout(const Connect4& /*game*/) {
  return {{stone_block, threat_block, column_block, line_block, ply_block},
          {cell_block, stack_block, makes_block, spoils_block},
          "move and team: +8 to win at once, -8 to let the rival win at once"};
}

void Encoder<Connect4>::encode(const Connect4& /*game*/, const Connect4::State& state, Seat viewer,
                               std::span<const Connect4::Move> moves, Query& query) {
  Bitboard occupied = state.occupied;
  Bitboard own = viewer == Connect4::turn(state) ? state.own : state.own ^ occupied;
  const bool flip = mirrored(own + occupied) < own + occupied;
  if (flip) {
    own = mirrored(own);
    occupied = mirrored(occupied);
  }
  const std::array<Bitboard, 2> stones{own, own ^ occupied};
  const std::array<Bitboard, 2> threat{threats(stones[0], occupied), threats(stones[1], occupied)};

  for (int side = 0; side < 2; ++side) {
    const auto add = [&](const Block& block) {
      return [&](int bit) { query.features.push_back(block(side * bits + bit)); };
    };
    for_each_bit(stones[side], add(stone_block));
    for_each_bit(threat[side], add(threat_block));
    add_open_lines(side, stones[side], stones[1 - side], query);
  }
  for (int column = 0; column < columns; ++column) {
    query.features.push_back(column_block(column_pattern(own, occupied, column)));
  }
  query.features.push_back(ply_block(state.plies));

  const Bitboard open = playable(occupied);
  const Bitboard must_block = open & threat[1];
  const Bitboard blocking = std::has_single_bit(must_block) ? must_block : 0;
  const Bitboard safe = (must_block == 0 ? open : blocking) & ~(threat[1] >> 1);
  const auto verdict = [&](Bitboard choices) {
    if ((choices & threat[0]) != 0) return decisive;
    return (choices & safe) != 0 ? 0 : -decisive;
  };
  query.team_logits[0] = verdict(open);

  const auto set_move = query.move_setter<4>(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const int column = flip ? columns - 1 - moves[i] : moves[i];
    const Bitboard stone = landing(occupied, column);
    const int bit = std::countr_zero(stone);
    const Bitboard made = threats(own | stone, occupied | stone) & ~threat[0];
    const auto count = [&](Bitboard set) { return std::min(std::popcount(made & set), 3); };
    const int forcing = std::min(count(playable(occupied | stone)), 1);
    constexpr Bitboard odd_rows = bottom_row * 0b010101;
    const int above = static_cast<int>((threat[0] >> (bit + 1) & 3) | (threat[1] >> bit & 4));
    set_move(i,
             {cell_block(bit), stack_block(column_pattern(own, occupied, column)),
              makes_block(((bit % 8 * 4 + count(odd_rows)) * 4 + count(~odd_rows)) * 2 + forcing),
              spoils_block(bit * 8 + above)},
             verdict(stone));
  }
}

}  // namespace outback
