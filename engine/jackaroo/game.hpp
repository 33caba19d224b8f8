#pragma once

#include "outback/engine/game.hpp"
#include "outback/engine/jackaroo/detail/movegen.hpp"
#include "outback/engine/jackaroo/rules.hpp"
#include "outback/engine/jackaroo/sampler.hpp"
#include "outback/engine/jackaroo/state.hpp"
#include "outback/engine/story.hpp"

namespace outback {

// The partnership card race. docs/jackaroo.md has the rules and the notation.
class Jackaroo {
 public:
  using State = jackaroo::State;
  using Move = jackaroo::Move;
  using Sampler = jackaroo::Sampler;

  static constexpr std::string_view name = "jackaroo";
  static constexpr std::string_view summary = "a partnership card race with hidden hands";
  static constexpr std::array<Key, 10> keys{{
      {"rules", "basic", "a preset for the switches: basic, jawaker, complex or gulf"},
      {"jack", "opponent", "a swap needs a piece of an `opponent`, or of one's `own`"},
      {"pass-own", "yes", "whether a piece may pass its own seat's: yes or no"},
      {"pair", "any", "a piece behind protects `any` piece, one of the `same` seat, or is `off`"},
      {"king", "enter", "a King can `enter`, or also `sweep` 13"},
      {"five", "own", "a 5 moves one's `own` pieces, or `any`"},
      {"ten", "move", "a 10 can `move`, or also `burn` the next seat's card"},
      {"discard", "one", "a seat that cannot play discards `one` card, or its `hand`"},
      {"deal", "444", "the hand sizes between shuffles: 444 or 445"},
      {"max-turns", "250", "moves for each seat before a draw"},
  }};
  static constexpr auto seat_names = seat_colours;
  static constexpr int max_moves = jackaroo::max_moves;
  static constexpr bool has_move_cap = true;

  explicit Jackaroo(const Spec& spec) : rules_(jackaroo::Rules::from(spec)) {}

  const jackaroo::Rules& rules() const { return rules_; }
  std::string spec() const;
  static int seats() { return jackaroo::seats; }
  static int teams() { return 2; }

  State start(Rng& rng) const;
  State opening(Rng& rng) const { return start(rng); }
  static Seat turn(const State& state) { return state.turn; }
  static Result result(const State& state) { return state.result; }

  static bool awaits_deal(const State& state) {
    return state.hands_are_empty() && state.result == unfinished;
  }
  void deal(State& state, Rng& rng) const;
  void copy_deal(State& state, const State& dealt) const;

  static void hide(State& state, Seat viewer) {
    for (Seat seat = 0; seat < jackaroo::seats; ++seat) {
      if (seat != viewer) state.hands[seat] = {};
    }
  }
  // Gives the position before a move the hands that it must have had, from the one just after.
  static void recall_hands(State& before, Move move, const State& after) {
    before.hands = after.hands;
    before.hands[before.turn] += move.cards();
  }
  static bool knows(const State& state, Seat seat) { return state.hidden_cards(seat) == 0; }

  void legal_moves(const State& state, jackaroo::Moves& moves) const {
    moves.clear();
    const jackaroo::Cards hand = state.hands[state.turn];
    if (state.result != unfinished || hand.counts == 0) return;
    if (!state.burned) jackaroo::add_plays(rules_, state, hand, moves);
    if (!moves.empty()) return;
    if (rules_.folds && !state.burned) {
      moves.push_back(Move::fold(hand));
    } else {
      hand.for_each_rank([&](auto rank) { moves.push_back(Move::of(Move::Kind::discard, rank)); });
    }
  }

  static void play(State& state, Move move) {
    using namespace jackaroo;
    const Seat mover = state.turn;
    spend_cards(state, move);
    move_pieces(state.board, move);
    state.burned = move.kind == Move::Kind::burn;
    if (all_safe(state.board[mover] & state.board[partner_of(mover)])) {
      state.result = static_cast<Result>(mover % 2);
    } else if (--state.plies_left == 0) {
      state.result = drawn;
    }
    Seat next = seat_after(state.hands_are_empty() ? state.dealer : mover);
    while (state.hand_sizes[next] == 0 && !state.hands_are_empty()) next = seat_after(next);
    state.turn = next;
  }

  static std::uint64_t key(const State& state);
  static std::int32_t action(const State& state, Move move);

  // The yardstick's worth of one piece, of a seat's pieces, and of cards kept in hand.
  static constexpr int worth(Seat seat, jackaroo::Place place) {
    using namespace jackaroo;
    if (!on_track(place)) return place == home ? 0 : 125 + 4 * (place - first_safe);
    const int ahead = progress(seat, place);
    if (ahead == track_length - 1) return 28;
    return ahead < 4 ? 37 : 25 + ahead;
  }
  static int worth(const jackaroo::Board& board, Seat seat);
  static int worth(jackaroo::Cards hand);
  static int greedy_score(const State& state, Move move);

  State parse_position(std::string_view text) const;
  Move parse_move(const State& state, std::string_view text) const;
  static std::string position_text(const State& state);
  static std::string move_text(const State& state, Move move);
  std::string picture(const State& state, Ink ink = {}) const;
  Scene scene(const State& state) const;
  std::vector<Path> paths(const State& state, Move move) const;
  static Story story(const State& state, Move move, const Cast& cast);
  std::vector<Move> reference_moves(const State& state) const;

 private:
  static void spend_cards(State& state, Move move) {
    jackaroo::Cards& hand = state.hands[state.turn];
    state.fire_pile += move.cards();
    if (move.kind == Move::Kind::fold) {
      hand = {};
      state.hand_sizes[state.turn] = 0;
      return;
    }
    // In a view, the card may be one of those that were hidden.
    if (hand.count(move.rank) > 0) hand -= jackaroo::Cards::one(move.rank);
    --state.hand_sizes[state.turn];
  }

  State empty_table() const;

  jackaroo::Rules rules_;
};

static_assert(HiddenGame<Jackaroo> && ShownGame<Jackaroo> && ToldGame<Jackaroo>);

}  // namespace outback
