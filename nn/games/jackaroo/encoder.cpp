// A "side" is a seat counted from the viewer. A piece's "progress" is its cells past its own Base,
// and its "stage" the quarter of the lap that it is in.

#include "outback/nn/games/jackaroo/encoder.hpp"

#include <algorithm>

#include "outback/nn/games/jackaroo/outlook.hpp"

namespace outback {

using namespace jackaroo;
using namespace jackaroo::detail;

const std::string_view Encoder<Jackaroo>::training_defaults = R"(
network.architecture = "squared"
network.width = 64
network.value_width = 16
search.sims = 0
search.value_weight = 200.0
targets.lambda = 0.4
targets.policy_memory = 0.0
targets.policy_share = 0.1
optimiser.batch = 1024
optimiser.learning_rate = 0.04
optimiser.weight_decay = 0.01
optimiser.policy_weight = 0.02
optimiser.relax_steps = 16000
optimiser.average_steps = 1000000
replay.reuse = 1.0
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
constexpr int risks = 12;
constexpr int longest_step = 12;
constexpr int approaches = longest_step + 2;
constexpr int outcomes = 16;

constexpr Block piece_block{"side*progress", seats * track_length};
constexpr Block danger_block = piece_block.then("side*stage*danger", seats * stages * dangers);
constexpr Block safe_block = danger_block.then("side*safe-pattern", seats * 16);
constexpr Block count_block = safe_block.then("side*home*track", seats * 25);
constexpr Block card_block = count_block.then("rank*copy*prospects", ranks * 2 * prospects);
constexpr Block hand_block = card_block.then("hand-size*after-dealer", (largest_hand + 1) * seats);
constexpr Block unseen_block = hand_block.then("unseen-entries*jacks", 9 * 5);
constexpr Block risk_block = unseen_block.then("side*stage*risk", seats * stages * risks);
constexpr Block blocked_block = risk_block.then("side*stage*reach", seats * stages * longest_step);
constexpr Block approach_block =
    blocked_block.then("side*free-safe*to-gate", seats*(pieces_each + 1) * approaches);
constexpr Block rule_block = approach_block.then("house-rule", 9);
constexpr Block others_hand_block = rule_block.then("side*hand-size", seats*(largest_hand + 1));
constexpr Block burned_block = others_hand_block.then("burned", 1);

constexpr Block play_block{"rank*kind", ranks * kinds};
constexpr Block from_block = play_block.then("side*from", seats* places);
constexpr Block to_block = from_block.then("side*to", seats* places);
constexpr Block victim_block = to_block.then("victim-side*progress", seats* track_length + 1);
constexpr Block outcome_block = victim_block.then("rank*outcome", ranks* outcomes);
constexpr Block exposure_block =
    outcome_block.then("rival*danger*danger", 2 * (dangers + 1) * (dangers + 1));

// 0 if protected, else how far behind the nearest opponent is, up to 14, or 15 for one that is
// just four ahead and nothing within a card behind.
int danger(const Survey& survey, Seat seat, Place cell) {
  const unsigned near = survey.opponents_near(seat, cell);
  const int behind = 14 - std::bit_width(near >> (Ring::centre - 13) & 0x1fff);
  const int exposure = behind + ((behind == 14) & (four_from_ahead(near) != 0));
  return exposure * !survey.is_protected(cell);
}

// How many unseen cards would let an opponent land on the cell, if nothing is in the way.
int killing_cards(const Survey& survey, Seat seat, Place cell) {
  const unsigned near = survey.opponents_near(seat, cell);
  const unsigned steps = steps_behind(near);
  const unsigned killers = ranks_that_reach(steps, true) | four_from_ahead(near) |
                           survey.entering_ranks(seat ^ 1, cell) |
                           survey.entering_ranks(seat ^ 3, cell);
  return survey.unseen.count(killers) * !survey.is_protected(cell);
}

void add_pieces(const Survey& survey, Query& query) {
  // Without branches, since which features a piece has is unpredictable.
  Feature* end = query.features.end();
  const auto add = [&](Feature feature, bool applies = true) {
    *end = feature;
    end += applies;
  };
  // A card as a share of the unseen ones, in 36ths, with 16 more bits.
  const unsigned share = (36U << 16) / std::max(survey.unseen.size(), 1) + 1;
  for (Seat seat = 0; seat < seats; ++seat) {
    const int side = survey.side_of(seat);
    const Places pieces = survey.board[seat];
    const unsigned safe = safe_pattern(pieces);
    int nearest_gate = approaches - 1;
    int worth = 110 * std::popcount(safe);
    for_each_place(pieces & track, [&](Place cell) {
      const int ahead = progress(seat, cell);
      const int stage = side * stages + ahead * stages / track_length;
      add(piece_block(side * track_length + ahead));
      add(danger_block(stage * dangers + danger(survey, seat, cell)));
      const unsigned cards = killing_cards(survey, seat, cell);
      add(risk_block(stage * risks + std::min<int>(cards * share >> 16, risks - 1)), cards > 0);
      const int reach = survey.obstacles.reach(seat, cell);
      add(blocked_block(stage * longest_step + std::min(reach, longest_step - 1)),
          reach < longest_step);
      nearest_gate = std::min(nearest_gate, steps_to_gate(seat, cell));
      worth += 35 + ahead / 2;
    });
    add(safe_block(side * 16 + static_cast<int>(safe)));
    add(count_block(side * 25 + (pieces_each - count(pieces)) * 5 + count(pieces & track)));
    add(approach_block((side * (pieces_each + 1) + survey.free_safe(seat)) * approaches +
                       nearest_gate));
    query.team_logits[side % 2] += static_cast<float>(worth) / 200;
  }
  query.features.grow(static_cast<int>(end - query.features.end()));
}

// A feature for each switch that differs from `basic`, and for what only those can bring about.
void add_rules(const Rules& rules, const State& state, Seat viewer, Query& query) {
  const std::array<bool, rule_block.size> switches{rules.jack_needs_own,
                                                   rules.own_pieces_block,
                                                   rules.pair == Rules::Pair::same,
                                                   rules.pair == Rules::Pair::off,
                                                   rules.king_sweeps,
                                                   rules.five_moves_any,
                                                   rules.ten_burns,
                                                   rules.folds,
                                                   rules.deals_five};
  for (int i = 0; i < rule_block.size; ++i) {
    if (switches[i]) query.features.push_back(rule_block(i));
  }
  if (state.burned) query.features.push_back(burned_block(0));
  for (int side = 1; rules.folds && side < seats; ++side)
    query.features.push_back(
        others_hand_block(side * (largest_hand + 1) + state.hand_sizes[(viewer + side) % seats]));
}

// A bit for each rank that could do something on this board. Splits and swaps are not looked into.
struct Prospects {
  unsigned playable = 1 << jack;
  unsigned reaches_safe = 0;
  unsigned kills = 0;

  Prospects(const Survey& survey, Seat seat) {
    for_each_place(survey.board[seat], [&](Place from) {
      const unsigned steps = (2U << survey.obstacles.reach(seat, from)) - 2;
      playable |= ranks_that_step(steps);
      if (!on_track(from)) return;
      const unsigned before_gate = (2U << std::min(steps_to_gate(seat, from), 16)) - 1;
      const unsigned near = survey.opponents_near(seat, from);
      reaches_safe |= ranks_that_step(steps & ~before_gate);
      kills |= ranks_that_step(steps & before_gate & near >> Ring::centre);
      const unsigned back = unsigned{survey.obstacles.can_go_back_four(seat, from)} << four;
      playable |= back;
      reaches_safe |= back * (progress(seat, from) < 3);  // back past the Base is nearly a lap
      kills |= back * (near >> (Ring::centre - 4) & 1);
    });
    playable |= survey.obstacles.can_enter(seat) * (1U << ace | 1U << king);
  }

  int operator()(Rank rank) const {
    return static_cast<int>((playable >> rank & 1) | (reaches_safe >> rank & 1) << 1 |
                            (kills >> rank & 1) << 2);
  }
};

constexpr auto worths = [] {
  std::array<std::array<std::uint8_t, places>, seats> table{};
  for (Seat seat = 0; seat < seats; ++seat) {
    for (Place place = 0; place < places; ++place)
      table[seat][place] = Jackaroo::worth(seat, place);
  }
  return table;
}();

// What the move gains for the viewer's team, by the yardstick's worth of pieces, in rough classes.
int outcome_of(const Survey& survey, Move move) {
  const Board& board = survey.board;
  const auto worth = [&](Seat seat, Place place) {
    return worths[seat][place] * (1 - survey.side_of(seat) % 2 * 2);
  };
  const auto shift = [&](Seat seat, Place from, Place to) {
    return worth(seat, to) - worth(seat, from);
  };
  int gain = 0;
  if (const auto [from, to] = move.legs[0]; move.kind == Move::Kind::swap) {
    gain = shift(move.owner, from, to) + shift(board.owner(to), to, from);
  } else if (move.kind != Move::Kind::fold) {
    const Places victims = board.occupied() & ~place_bit[from];
    for (const Move::Leg leg : move.legs) {
      gain += shift(move.owner, leg.from, leg.to);
      if (contains(victims, leg.to)) gain -= worth(board.owner(leg.to), leg.to);
    }
  }
  constexpr int furthest = 120;
  static constexpr auto classes = [] {
    std::array<std::uint8_t, 2 * furthest + 1> table{};
    for (const int edge : {-70, -40, -15, -5, 0, 1, 13, 24, 34, 42, 55, 70, 85, 100, furthest}) {
      for (int above = edge; above <= furthest; ++above) ++table[above + furthest];
    }
    return table;
  }();
  return classes[std::clamp(gain, -furthest, furthest) + furthest];
}

constexpr std::array move_blocks{play_block,   from_block,    to_block,
                                 victim_block, outcome_block, exposure_block};

std::array<Feature, move_blocks.size()> describe(const Survey& survey, Move move) {
  const Board& board = survey.board;
  const auto [from, to] = move.kind == Move::Kind::fold ? Move::Leg{home, home} : move.legs[0];
  const int side = survey.side_of(move.owner) * (from != to);
  int victim = seats * track_length;
  if (contains(board.occupied(), to))
    victim = survey.side_of(board.owner(to)) * track_length + progress(board.owner(to), to);
  const auto exposure = [&](Place place) {
    return std::max(danger(survey, move.owner, place), dangers * !on_track(place));
  };
  return {
      play_block(move.rank * kinds + static_cast<int>(move.kind)),
      from_block(side * places + progress(move.owner, from)),
      to_block(side * places + progress(move.owner, to)),
      victim_block(victim),
      outcome_block(move.rank * outcomes + outcome_of(survey, move)),
      exposure_block((side % 2 * (dangers + 1) + exposure(from)) * (dangers + 1) + exposure(to))};
}

}  // namespace

FeatureLayout Encoder<Jackaroo>::layout(const Jackaroo& /*game*/) {
  std::vector blocks{piece_block, danger_block,      safe_block,  count_block,   card_block,
                     hand_block,  unseen_block,      risk_block,  blocked_block, approach_block,
                     rule_block,  others_hand_block, burned_block};
  std::ranges::copy(outlook_blocks(burned_block.end()), std::back_inserter(blocks));
  return {std::move(blocks),
          {move_blocks.begin(), move_blocks.end()},
          "move: 0; team: (110 if Safe, 35 + progress / 2 on the track) / 200"};
}

[[gnu::flatten]] void Encoder<Jackaroo>::encode(const Jackaroo& game, const State& state,
                                                Seat viewer, std::span<const Move> moves,
                                                Query& query) {
  const Survey survey(game.rules(), state, viewer);
  add_pieces(survey, query);

  if (const Cards hand = state.hands[viewer]; hand.counts != 0) {
    const Prospects prospects_of(survey, state.board.played_by(viewer));
    hand.for_each_rank([&](Rank rank) {
      const int copies = std::min(hand.count(rank), 2) - 1;
      query.features.push_back(card_block((rank * 2 + copies) * prospects + prospects_of(rank)));
    });
  }
  const int after_dealer = (viewer - state.dealer - 1) & (jackaroo::seats - 1);
  query.features.push_back(hand_block(state.hand_sizes[viewer] * jackaroo::seats + after_dealer));
  const Cards unseen = state.unseen();
  query.features.push_back(
      unseen_block((unseen.count(ace) + unseen.count(king)) * 5 + unseen.count(jack)));

  add_rules(game.rules(), state, viewer, query);
  if (moves.empty()) return add_outlook(survey, burned_block.end(), query);

  const auto set_move = query.move_setter<move_blocks.size()>(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) set_move(i, describe(survey, moves[i]), 0);
}

}  // namespace outback
