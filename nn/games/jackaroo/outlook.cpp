#include "outback/nn/games/jackaroo/outlook.hpp"

#include "outback/nn/games/jackaroo/plan.hpp"

namespace outback::jackaroo::detail {
namespace {

constexpr int all_places = home + 1;
constexpr int origins = 5;  // the quarters of the lap, and Home
constexpr int plan_gains = 32;
constexpr int eighths = 8;
constexpr int perils = 8;
constexpr int chances = 12;

constexpr Block plan_block{"spare-cards*plan-gain", 3 * plan_gains};
constexpr Block planned_block = plan_block.then("origin*planned-place", origins* all_places);
constexpr Block finish_block =
    planned_block.then("origin*cards*free-safe*depth", origins * 3 * pieces_each * pieces_each);
constexpr Block held_block = finish_block.then("rank*own-progress", ranks* track_length);
constexpr Block peril_block =
    held_block.then("side*killer*eighth*peril", seats * 2 * eighths * perils);
constexpr Block chance_block =
    peril_block.then("side*free-safe*chance", seats * pieces_each * chances);
constexpr Block fours_block = chance_block.then("side*unseen-fours*late", seats*(suits + 1) * 2);

class Outlook {
 public:
  Outlook(const Survey& survey, int offset, Query& query)
      : survey_(survey), offset_(offset), query_(query) {}

  void add_own_hand() const {
    switch (std::min(survey_.state.hands[survey_.viewer].size(), most_planned_cards)) {
      case 0:
        return;
      case 1:
        return add_plan<1>();
      case 2:
        return add_plan<2>();
      case 3:
        return add_plan<3>();
      default:
        return add_plan<most_planned_cards>();
    }
  }

  // For each piece and each opponent, how likely that one is to hold a card that kills it.
  void add_perils(Seat seat) const {
    const std::array<Seat, 2> killers{(seat + 1) % seats, (seat + 3) % seats};
    const std::array<Seat, 2> owners{survey_.board.played_by(killers[0]),
                                     survey_.board.played_by(killers[1])};
    for_each_place(
        survey_.board[seat] & track & ~survey_.obstacles.protected_cells(), [&](Place cell) {
          for (const int later : {0, 1}) {
            const int peril = peril_from(killers[later], killing_ranks(owners[later], cell));
            if (peril < 0) continue;
            const int eighth = progress(seat, cell) * eighths / track_length;
            add(peril_block(((survey_.side_of(seat) * 2 + later) * eighths + eighth) * perils +
                            peril));
          }
        });
  }

  // The share of the cards that would put one of a seat's pieces in the Safe zone, and the fours
  // that would take one back past its Base.
  void add_chances(Seat seat) const {
    if (seat == survey_.viewer && survey_.state.hand_sizes[seat] > 0) return;  // its plan says more
    const bool reshuffles = survey_.state.hands_are_empty() && survey_.unseen.size() < 16;
    const RankCounter pool = reshuffles ? RankCounter(Cards::deck()) : survey_.unseen;
    const int side = survey_.side_of(seat);
    if ((survey_.pieces[seat].from(base_of(seat)) & 0b1111) != 0) {
      add(fours_block((side * (suits + 1) + pool.count(1U << four)) * 2 +
                      (pool.size() < 24 ? 1 : 0)));
    }
    unsigned steps = 0;
    const Place past_gate = gate_of(seat) + 1;
    for (unsigned near = steps_behind(survey_.pieces[seat].near(past_gate)) & 0x1ffe; near != 0;
         near &= near - 1) {
      const int to_safe = std::countr_zero(near);
      const int reach = survey_.obstacles.reach(seat, around(past_gate, -to_safe));
      steps |= ((2U << reach) - 1) >> to_safe << to_safe;
    }
    if (steps == 0) return;
    const int cards = pool.count(ranks_for(steps, seat));
    add(chance_block((side * pieces_each + survey_.free_safe(seat) - 1) * chances +
                     std::min(24 * cards / std::max(pool.size(), 1), chances - 1)));
  }

 private:
  void add(Feature feature) const { query_.features.push_back(offset_ + feature); }

  template <int Size>
  void add_plan() const {
    const Cards hand = survey_.state.hands[survey_.viewer];
    const Seat seat = survey_.board.played_by(survey_.viewer);
    const HandPlan<Size> plan(survey_, seat, hand);
    add(plan_block(std::min(plan.spare_cards, 2) * plan_gains +
                   std::min((plan.gain + 4) / 5, plan_gains - 1)));
    for (const auto& [from, to, safe, cards] : plan.pieces) {
      const int origin = from == home ? origins - 1 : std::min(from * 4 / track_length, 3);
      if (to != from) add(planned_block(origin * all_places + to));
      if (safe == home) continue;
      const int way = origin * 3 + std::min(cards, 3) - 1;
      add(finish_block((way * pieces_each + survey_.free_safe(seat) - 1) * pieces_each + safe -
                       first_safe));
    }
    for_each_place(survey_.board[seat] & track, [&](Place cell) {
      const int ahead = progress(seat, cell);
      hand.for_each_rank([&](Rank rank) { add(held_block(rank * track_length + ahead)); });
    });
  }

  // From a bit for each number of steps forward to a bit for each rank that can take so many.
  unsigned ranks_for(unsigned steps, Seat seat) const {
    return ranks_that_reach(steps, count(survey_.board[seat] & track) > 1);
  }

  unsigned killing_ranks(Seat seat, Place cell) const {
    constexpr int sweep = 13;
    constexpr unsigned in_range = ((1U << sweep) - 1) << (Ring::centre - sweep);
    const unsigned near = survey_.pieces[seat].near(cell);
    const unsigned killers = four_from_ahead(near) | survey_.entering_ranks(seat, cell);
    if ((near & in_range) == 0) return killers;
    // Any further back, a piece would turn off at its gate.
    const int furthest = std::min<int>(way_of(seat, cell), sweep);
    const unsigned steps = steps_behind(near) & ((2U << furthest) - 1);
    const bool sweeps = survey_.rules.king_sweeps & (steps != 0);
    return killers | ranks_for(steps, seat) | unsigned{sweeps} << king;
  }

  // 0 to 2 if the killer must wait for the next deal, 3 to 7 if not, and -1 for none.
  int peril_from(Seat killer, unsigned killers) const {
    if (killers == 0) return -1;
    if (survey_.state.hand_sizes[killer] == 0) return std::min(std::popcount(killers), 3) - 1;
    if (killer == survey_.viewer)
      return (survey_.state.hands[killer].rank_set() & killers) != 0 ? perils - 1 : -1;
    const int cards = survey_.unseen.count(killers);
    if (cards == 0) return -1;
    const int tenths = 10 * cards * survey_.state.hand_sizes[killer] / survey_.unseen.size();
    return 3 + (tenths >= 2) + (tenths >= 3) + (tenths >= 5) + (tenths >= 8);
  }

  const Survey& survey_;
  int offset_;
  Query& query_;
};

}  // namespace

std::vector<Block> outlook_blocks(int offset) {
  std::vector blocks{plan_block,  planned_block, finish_block, held_block,
                     peril_block, chance_block,  fours_block};
  for (Block& block : blocks) block.offset += offset;
  return blocks;
}

void add_outlook(const Survey& survey, int offset, Query& query) {
  const Outlook outlook(survey, offset, query);
  outlook.add_own_hand();
  for (Seat seat = 0; seat < seats; ++seat) {
    outlook.add_perils(seat);
    outlook.add_chances(seat);
  }
}

}  // namespace outback::jackaroo::detail
