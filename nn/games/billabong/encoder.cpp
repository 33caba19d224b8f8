// A "side" is a colour counted from the viewer's, and the "rival" is the side that moves next.

#include "outback/nn/games/billabong/encoder.hpp"

#include <algorithm>

#include "outback/nn/games/billabong/hops.hpp"
#include "outback/nn/games/billabong/landing_cache.hpp"

namespace outback {

using namespace billabong;
using namespace billabong::detail;

const std::string_view Encoder<Billabong>::training_defaults = R"(
network.architecture = "squared"
search.sims = 20
search.candidates = 6
search.widening = 0.8
search.noise = 0.7
search.value_weight = 20.0
search.exploration = 0.6
search.temperature = 1.3
search.first_value_weight = 3
search.second_look = 24
long_search.sims = 48
long_search.lambda = 0.7
long_search.weight = 2
play.from_start = 0.2
targets.lambda = 0.9
optimiser.policy_weight = 0.15
optimiser.relax_steps = 30000
optimiser.average_steps = 30000
replay.window = 400000
ladder.opponents = ["alphabeta:depth=3"]
)";

// From `outback tune`, at 3 ms a move for two players and 1 ms for four.
void Encoder<Billabong>::tune(SearchSettings& search, const Billabong& game) {
  search.candidates = 9;
  search.value_weight = 50;
  search.exploration = 0.4F;
  search.temperature = 1.3F;
  search.untried_bonus = 0.03F;
  search.first_value_weight = 2;
  search.second_look = 24;
  search.lazy_priors = true;
  if (game.seats() < 4) return;
  search.candidates = 7;
  search.widening = 0.21F;
  search.value_weight = 57;
  search.exploration = 0.3F;
  search.temperature = 1.1F;
  search.untried_bonus = 0;
  search.first_value_weight = 1;
  search.backup_sharpness = 6;
  search.second_look = 29;
}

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

// Quick guesses at the same, from HopGains. Row 0 of each is for a thorough query.
constexpr int hop_gains = 16;
constexpr int guess_rows = 1 + hop_gains * hop_gains;
constexpr Block opens_own_block = stranded_block.then("own-hop-opened*own-best", guess_rows);
constexpr Block opens_rival_block = opens_own_block.then("rival-hop-opened*rival-best", guess_rows);
constexpr Block closes_block =
    opens_rival_block.then("own-hop-closed*rival-hop-closed", guess_rows);
constexpr Block onward_block = closes_block.then("gain*onward-hop", guess_rows);

constexpr std::array move_blocks{
    from_block,         to_block,          move_gain_block, spread_block,
    own_first_block,    own_second_block,  own_hind_block,  rival_first_block,
    rival_second_block, rival_hind_block,  lasting_block,   stranded_block,
    opens_own_block,    opens_rival_block, closes_block,    onward_block};
// Of those, as a bit for each.
constexpr std::uint32_t looked_into_blocks = 0x0ff0;
constexpr std::uint32_t guessed_blocks = 0xf000;

// What the viewer's longest move would leave. These come after every side's.
constexpr Block follow_own_first_block{"after-best-own-best", best_rows};
constexpr Block follow_own_second_block =
    follow_own_first_block.then("after-best-own-second", best_rows);
constexpr Block follow_own_hind_block =
    follow_own_second_block.then("after-best-own-hindmost", hind_rows);
constexpr Block follow_rival_first_block =
    follow_own_hind_block.then("after-best-rival-best", best_rows);
constexpr Block follow_rival_second_block =
    follow_rival_first_block.then("after-best-rival-second", best_rows);
constexpr Block follow_rival_hind_block =
    follow_rival_second_block.then("after-best-rival-hindmost", hind_rows);

thread_local LandingCache landing_cache;

// The row of a block that has `size` of them for each rank.
Lanes rows_by_rank(const Block& block, int size, Lanes values) {
  return hn::Add(hn::Mul(hn::Iota(mob_tag, 0), all_lanes(size)),
                 hn::Add(hn::Min(values, all_lanes(size - 1)), all_lanes(block(0))));
}

void add_side(const Side& side, const BestMoves& best, Lanes gaps_ahead, int offset, Query& query) {
  const auto shifted = [&](Lanes rows) { return hn::Add(rows, all_lanes(offset)); };
  hn::StoreInterleaved4(shifted(rows_by_rank(distance_block, distances, side.walks())),
                        shifted(hn::Add(side.spots(), all_lanes(spot_block(0)))),
                        shifted(rows_by_rank(gain_block, gains, best.gains())),
                        shifted(rows_by_rank(gap_block, gaps, gaps_ahead)), mob_tag,
                        query.features.end());
  // The kangaroos that have finished come last, and have a distance alone.
  const auto unfinished =
      static_cast<int>(hn::CountTrue(mob_tag, hn::Ne(side.spots(), all_lanes(finished))));
  query.features.grow(4 * unfinished);
  for (int rank = unfinished; rank < kangaroos_each; ++rank)
    query.features.push_back(offset + distance_block(rank * distances));
  query.features.push_back(offset + landing_block(best.end_of_longest()));
}

int best_row(BestMoves::Best best) {
  return 1 + best.rank() * next_gains + std::min(best.gain(), next_gains - 1);
}

int hind_row(const BestMoves& best) {
  const Lanes capped = hn::Min(best.gains(), all_lanes(hind_gains - 1));
  return 1 + hn::ExtractLane(capped, 0) * hind_gains + hn::ExtractLane(capped, 1);
}

// A board from the viewer's seat.
struct Survey {
  Survey(const State& board, int seats, Seat viewer) : state(board), players(seats), seat(viewer) {
    for (int slot = 0; slot < players; ++slot)
      by_slot[slot] = Side(state.mobs[seat_after(seat, slot, players)]);
  }

  Survey after(int slot, Move move) const {
    Survey next = *this;
    Mob& mob = next.state.mobs[seat_after(seat, slot, players)];
    mob[move.kangaroo()] = move.to();
    next.by_slot[slot] = Side(mob);
    return next;
  }

  // Of the viewer, and of the sides that follow it.
  template <int Count>
  std::array<BestLandings, Count> landings() const {
    std::array<BestLandings, Count> best;
    landing_cache.find(state, players, seat, std::span(best).first(std::min(Count, players)));
    return best;
  }

  std::span<const Side> sides() const { return std::span(by_slot).first(players); }
  const Side& own() const { return by_slot[0]; }
  const Side& rival() const { return by_slot[1]; }

  State state;
  int players;
  Seat seat;
  std::array<Side, max_seats> by_slot;
};

// The jumps that a move opens or blocks, for both sides. No sum of rows for squares can see those.
struct AfterMove {
  AfterMove(const Survey& before, Move move)
      : survey(before.after(0, move)),
        landings(survey.landings<2>()),
        own(survey.own(), landings[0]),
        theirs(survey.rival(), landings[1]) {}

  Survey survey;
  std::array<BestLandings, 2> landings;
  BestMoves own;
  BestMoves theirs;
};

void add_follow_up(const AfterMove& after, int offset, Query& query) {
  for (const Feature feature : {follow_own_first_block(best_row(after.own.first)),
                                follow_own_second_block(best_row(after.own.second)),
                                follow_own_hind_block(hind_row(after.own)),
                                follow_rival_first_block(best_row(after.theirs.first)),
                                follow_rival_second_block(best_row(after.theirs.second)),
                                follow_rival_hind_block(hind_row(after.theirs))})
    query.features.push_back(offset + feature);
}

using MoveRows = std::array<Feature, move_blocks.size()>;

// Each block's row 0, until it is given another.
constexpr MoveRows blank_rows = [] {
  MoveRows blank{};
  std::ranges::transform(move_blocks, blank.begin(), [](const Block& block) { return block(0); });
  return blank;
}();

template <const Block& Target>
void set_row(Feature* rows_of_move, int row) {
  constexpr auto place =
      std::ranges::find(move_blocks, Target.offset, &Block::offset) - move_blocks.begin();
  rows_of_move[place] = Target(row);
}

void look_into(const Survey& survey, Move move, Feature* rows_of_move) {
  const AfterMove after(survey, move);
  set_row<own_first_block>(rows_of_move, best_row(after.own.first));
  set_row<own_second_block>(rows_of_move, best_row(after.own.second));
  set_row<own_hind_block>(rows_of_move, hind_row(after.own));
  set_row<rival_first_block>(rows_of_move, best_row(after.theirs.first));
  set_row<rival_second_block>(rows_of_move, best_row(after.theirs.second));
  set_row<rival_hind_block>(rows_of_move, hind_row(after.theirs));
  const Survey& next = after.survey;
  set_row<stranded_block>(rows_of_move, 1 + Gaps::of_hindmost(next.own(), next.sides()) * gaps +
                                            Gaps::of_hindmost(next.rival(), next.sides()));
  if (next.state.to_place > 1 || after.theirs.first.gain() == 0) return;
  const BestLandings lasting = next.after(1, after.theirs.first_move()).landings<1>()[0];
  set_row<lasting_block>(rows_of_move, best_row(BestMoves(next.own(), lasting).first));
}

// add_more(move, gain, its rows) sets those that are not always the same.
void add_moves(const Survey& survey, std::span<const Move> moves, Query& query, auto add_more) {
  const Mob& mob = survey.state.mobs[survey.seat];
  const int median = hn::ExtractLane(survey.own().walks(), kangaroos_each / 2);
  std::array<int, kangaroos_each> ranks{};
  std::array<int, kangaroos_each> walks{};
  for_each_kangaroo([&](auto i) {
    ranks[i] = survey.own().rank_of(i);
    walks[i] = walks_left(mob[i]);
  });
  query.move_features.resize(moves.size() * move_blocks.size());
  query.move_logits.resize(moves.size());
  Feature* rows_of_move = query.move_features.data();
  float* logit = query.move_logits.data();
  for (const Move move : moves) {
    const int rank = ranks[move.kangaroo()];
    const int left = distance[move.to()];
    const int gain = walks[move.kangaroo()] - left;
    std::ranges::copy(blank_rows, rows_of_move);
    set_row<from_block>(rows_of_move, mob[move.kangaroo()]);
    set_row<to_block>(rows_of_move, move.to());
    set_row<move_gain_block>(rows_of_move,
                             rank * signed_gains + std::clamp(gain + 8, 0, signed_gains - 1));
    set_row<spread_block>(rows_of_move,
                          rank * spreads + std::clamp(median - left + spreads / 2, 0, spreads - 1));
    add_more(move, gain, rows_of_move);
    rows_of_move += move_blocks.size();
    *logit++ = 0.7F * static_cast<float>(std::min(gain, 8));
  }
}

void add_moves_thoroughly(const Survey& survey, std::span<const Move> moves, Query& query) {
  const int least_gain = survey.state.to_place > 0 ? -8 : -1;
  add_moves(survey, moves, query, [&](Move move, int gain, Feature* rows_of_move) {
    if (gain >= least_gain) look_into(survey, move, rows_of_move);
  });
  query.uniform_move_blocks = guessed_blocks;
}

void add_moves_quickly(const Survey& survey, std::span<const Move> moves, int own_best,
                       int rival_best, Query& query) {
  const HopGains hops(survey.state, survey.players, survey.seat, moves);
  const auto row = [](int first, int second) {
    return 1 + std::min(first, hop_gains - 1) * hop_gains + std::min(second, hop_gains - 1);
  };
  std::array<int, kangaroos_each> closed{};
  for (int i = 0; i < kangaroos_each; ++i) {
    const Spot from = survey.state.mobs[survey.seat][i];
    closed[i] = row(hops.own[i].at_spot(from), hops.rival.at_spot(from));
  }
  add_moves(survey, moves, query, [&](Move move, int gain, Feature* rows_of_move) {
    const int i = move.kangaroo();
    set_row<opens_own_block>(rows_of_move, row(hops.own[i].at_spot(move.to()), own_best));
    set_row<opens_rival_block>(rows_of_move, row(hops.rival.at_spot(move.to()), rival_best));
    set_row<closes_block>(rows_of_move, closed[i]);
    set_row<onward_block>(rows_of_move,
                          row(std::max(gain + 2, 0), hops.onward[i].at_spot(move.to())));
  });
  query.uniform_move_blocks = looked_into_blocks;
}

}  // namespace

FeatureLayout Encoder<Billabong>::layout(const Billabong& game) {
  FeatureLayout layout{{},
                       {move_blocks.begin(), move_blocks.end()},
                       "move: 0.7 * min(gain, 8); team: -distance / 20"};
  const auto add = [&](int sides_before, std::initializer_list<Block> blocks) {
    for (Block block : blocks) {
      block.offset += sides_before * side_size;
      layout.position.push_back(block);
    }
  };
  for (int side = 0; side < game.seats(); ++side)
    add(side, {spot_block, distance_block, gain_block, gap_block, landing_block, lead_block});
  add(game.seats(), {follow_own_first_block, follow_own_second_block, follow_own_hind_block,
                     follow_rival_first_block, follow_rival_second_block, follow_rival_hind_block});
  return layout;
}

[[gnu::flatten]] void Encoder<Billabong>::encode(const Billabong& game, const State& state,
                                                 Seat viewer, std::span<const Move> moves,
                                                 Query& query) {
  const int players = game.seats();
  const Survey survey(state, players, viewer);
  const auto landings =
      state.to_place == 0 ? survey.landings<max_seats>() : std::array<BestLandings, max_seats>();
  for (int slot = 0; slot < players; ++slot) {
    const Side& side = survey.by_slot[slot];
    add_side(side, BestMoves(side, landings[slot]), Gaps::by_rank(side, survey.sides()),
             slot * side_size, query);
    const int ahead = side.total() - survey.own().total();
    query.team_logits[slot] = static_cast<float>(-ahead) / 20;
    // The viewer's own block holds how far it has to go, in place of a lead over itself.
    const int lead = slot == 0 ? side.total() / 2 : ahead + leads / 2;
    query.features.push_back(slot * side_size + lead_block(std::clamp(lead, 0, leads - 1)));
  }
  const BestMoves own(survey.own(), landings[0]);
  if (own.first.gain() > 0)
    add_follow_up(AfterMove(survey, own.first_move()), players * side_size, query);

  if (moves.empty()) return;
  if (query.thorough) return add_moves_thoroughly(survey, moves, query);
  add_moves_quickly(survey, moves, own.first.gain(),
                    BestMoves(survey.rival(), landings[1]).first.gain(), query);
}

}  // namespace outback
