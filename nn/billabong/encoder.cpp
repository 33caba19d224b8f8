// A "side" is a colour counted from the viewer's. A kangaroo's "rank" counts from its mob's
// hindmost, and a "gain" is a fall in its distance to the finish.

#include "outback/nn/billabong/encoder.hpp"

#include <algorithm>

namespace outback {

using namespace billabong;

const std::string_view Encoder<Billabong>::training_defaults = R"(
play.from_start = 0.1
ladder.opponents = ["alphabeta:depth=3"]
)";

namespace {

constexpr int distances = 48;
constexpr int gains = 24;
constexpr int gaps = 8;
constexpr int leads = 81;
constexpr int signed_gains = 32;
constexpr int spreads = 33;

// Distances from the line on which an opening's kangaroos stand are about this.
constexpr int unplaced_distance = 20;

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

int walks_left(Spot spot) { return spot == unplaced ? unplaced_distance : distance[spot]; }

// Every kangaroo as a lane of bytes, so that the compiler compares one with all the rest at once.
class Field {
 public:
  Field(const State& state, int players) : count_(players * kangaroos_each) {
    for (int i = 0; i < count_; ++i) {
      const Spot spot = state.mobs[i / kangaroos_each][i % kangaroos_each];
      x_[i] = point_of(spot).x;
      y_[i] = point_of(spot).y;
      walks_[i] = spot < finished ? distance[spot] : off_board;
    }
    gaps_.fill(gaps);
    for (int other = 0; other < count_; ++other) close_gaps(x_[other], y_[other], walks_[other]);
  }

  // How many squares away the closest kangaroo ahead is, less one.
  int gap_ahead(Seat seat, int kangaroo) const {
    return std::max(gaps_[seat * kangaroos_each + kangaroo] - 1, 0);
  }

 private:
  using Lanes = std::array<std::uint8_t, 32>;
  static constexpr std::uint8_t off_board = 255;

  void close_gaps(std::uint8_t x, std::uint8_t y, std::uint8_t walks) {
    const auto apart = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t {
      return std::max(a, b) - std::min(a, b);
    };
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      const std::uint8_t not_ahead = walks < walks_[i] ? 0 : 255;
      const std::uint8_t gap = std::max(apart(x_[i], x), apart(y_[i], y)) | not_ahead;
      gaps_[i] = std::min(gaps_[i], gap);
    }
  }

  int count_;
  Lanes x_{};
  Lanes y_{};
  Lanes walks_{};
  Lanes gaps_;
};

struct Side {
  std::array<int, kangaroos_each> walks;
  std::array<int, kangaroos_each> rank;
  std::array<int, kangaroos_each> by_rank;
  int total = 0;
  int median = 0;

  explicit Side(const Mob& mob) {
    for (int i = 0; i < kangaroos_each; ++i) total += walks[i] = walks_left(mob[i]);
    // The spot breaks ties, so that the order in which the mob is stored does not show.
    std::array<int, kangaroos_each> keys{};
    for (int i = 0; i < kangaroos_each; ++i) keys[i] = (walks[i] * 1024 + mob[i]) * 8 + i;
    for (int i = 0; i < kangaroos_each; ++i) {
      rank[i] = 0;
      for (const int key : keys) rank[i] += key > keys[i] ? 1 : 0;
      by_rank[rank[i]] = i;
    }
    median = walks[by_rank[kangaroos_each / 2]];
  }
};

void add_side(const Mob& mob, const Side& side, std::span<const Move> moves, const Field& field,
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
    add(gap_block(rank * gaps + field.gap_ahead(seat, i)));
  }
  add(landing_block(moves.empty() ? unplaced : std::ranges::max(best) % 1024));
}

void add_moves(const Mob& mob, const Side& side, std::span<const Move> moves, Query& query) {
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const int kangaroo = moves[i].kangaroo();
    const int rank = side.rank[kangaroo];
    const int left = distance[moves[i].to()];
    const int gain = side.walks[kangaroo] - left;
    query.moves[i] = {
        from_block(mob[kangaroo]), to_block(moves[i].to()),
        move_gain_block(rank * signed_gains + std::clamp(gain + 8, 0, signed_gains - 1)),
        spread_block(rank * spreads +
                     std::clamp(side.median - left + spreads / 2, 0, spreads - 1))};
    query.move_logits[i] = 0.7F * static_cast<float>(std::min(gain, 8));
  }
}

}  // namespace

FeatureLayout Encoder<Billabong>::layout(const Billabong& game) {
  FeatureLayout layout{{},
                       {from_block, to_block, move_gain_block, spread_block},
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
  const Field field(state, players);
  std::array<int, max_seats> totals{};
  for (int slot = 0; slot < players; ++slot) {
    const Seat seat = viewer + slot < players ? viewer + slot : viewer + slot - players;
    const Side side(state.mobs[seat]);
    // What each rival could do next costs a move generation, and is worth it.
    Moves generated;
    const bool given = slot == 0 && !moves.empty() && state.to_place == 0;
    if (!given && state.to_place == 0) add_race_moves(state, players, seat, generated);
    add_side(state.mobs[seat], side, given ? moves : std::span<const Move>(generated), field, seat,
             slot * side_size, query);
    if (slot == 0) add_moves(state.mobs[seat], side, moves, query);
    totals[slot] = side.total;
    query.team_logits[slot] = static_cast<float>(totals[0] - side.total) / 20;
    // The viewer's own block holds how far it has to go, in place of a lead over itself.
    const int lead = slot == 0 ? side.total / 2 : side.total - totals[0] + leads / 2;
    query.features.push_back(slot * side_size + lead_block(std::clamp(lead, 0, leads - 1)));
  }
}

}  // namespace outback
