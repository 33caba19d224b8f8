#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/jackaroo/detail/checker.hpp"
#include "outback/engine/jackaroo/game.hpp"

namespace outback {

using namespace jackaroo;

namespace {

using Kind = Move::Kind;

// The parsers below take uppercase text.

Place parse_place(std::string_view text) {
  if (text == "H") return home;
  const bool safe = text.starts_with('S');
  const auto number = to_integer(text.substr(safe ? 1 : 0)).value_or(-1);
  if (safe && number >= 1 && number <= pieces_each) return first_safe + number - 1;
  if (!safe && number >= 0 && number < track_length) return static_cast<Place>(number);
  refuse("{} is not a place: write H, a cell from 0 to 75, or S1 to S4", quote(text));
}

Rank parse_rank(std::string_view text) {
  if (text == "10") return ten;
  const auto rank = text.size() == 1 ? rank_letters.find(text) : std::string_view::npos;
  if (rank == std::string_view::npos) {
    refuse("{} is not a card: the ranks are {}", quote(text), rank_letters);
  }
  return static_cast<Rank>(rank);
}

// Adds each card to `counted` too, to catch a fifth copy.
Cards parse_cards(std::string_view text, Cards& counted) {
  Cards cards;
  if (text == "-") return cards;
  while (!text.empty()) {
    const std::size_t length = text.starts_with("10") ? 2 : 1;
    const Rank rank = parse_rank(text.substr(0, length));
    if (counted.count(rank) == suits) refuse("there are more than four {}s", rank_letters[rank]);
    counted += Cards::one(rank);
    cards += Cards::one(rank);
    text.remove_prefix(length);
  }
  return cards;
}

std::vector<std::string_view> four_parts(std::string_view text, char separator,
                                         std::string_view what) {
  auto parts = split(text, separator);
  if (parts.size() != 4) refuse("{} must be four {}, between '{}'s", quote(text), what, separator);
  return parts;
}

Board parse_board(std::string_view text) {
  Board board{};
  const auto groups = four_parts(text, '/', "seats' pieces");
  for (Seat seat = 0; seat < seats; ++seat) {
    for (const auto part : four_parts(groups[seat], ',', "places")) {
      const Place place = parse_place(part);
      if (contains(board[seat] | board.occupied(), place)) refuse("two pieces stand on {}", part);
      board[seat] |= place_bit[place];
    }
  }
  return board;
}

void parse_hands(std::string_view text, State& state, Cards& counted) {
  const auto hands = four_parts(text, '/', "hands");
  for (Seat seat = 0; seat < seats; ++seat) {
    std::string known(hands[seat]);
    if (known.empty()) refuse("{}'s hand is missing: write - for an empty one", seat_colours[seat]);
    const auto hidden = std::erase(known, '?');
    state.hands[seat] = parse_cards(known, counted);
    const auto size = state.hands[seat].size() + hidden;
    if (size > largest_hand) refuse("{} holds more than five cards", seat_colours[seat]);
    state.hand_sizes[seat] = size;
  }
}

std::string cards_text(Cards cards, int hidden = 0) {
  const std::string text = card_letters(cards, hidden);
  return text.empty() ? "-" : text;
}

Move::Leg parse_leg(std::string_view text, char separator) {
  const auto places = split(text, separator);
  if (places.size() != 2) refuse("{} is not two places, as in 12-15 or 12x40", quote(text));
  return {parse_place(places[0]), parse_place(places[1])};
}

Move parse_fold(const State& state, std::span<const std::string_view> cards) {
  if (cards.empty() && !Jackaroo::knows(state, state.turn)) {
    refuse("the hand is hidden, so the fold must name its cards");
  }
  Cards counted;
  const Cards hand =
      cards.empty() ? state.hands[state.turn] : parse_cards(join(cards, ""), counted);
  if (hand.size() > largest_hand) refuse("a hand holds at most five cards");
  return Move::fold(hand);
}

// What the text says, whether or not it is legal.
Move read_move(const State& state, std::span<const std::string_view> fields) {
  if (!fields.empty() && fields[0] == "FOLD") return parse_fold(state, fields.subspan(1));
  if (fields.size() < 2 || fields.size() > 3) {
    refuse(
        "a move is a card and its play, as in 'K H-19', '7 12-15 30-34', 'J 12x40' or '9 discard'");
  }
  const Rank rank = parse_rank(fields[0]);
  const Seat played = state.board.played_by(state.turn);
  const auto owner = [&](Place place) {
    return contains(state.board.occupied(), place) ? state.board.owner(place) : played;
  };
  if (fields.size() == 3) {
    return Move::of(Kind::split, rank, played, parse_leg(fields[1], '-'),
                    parse_leg(fields[2], '-'));
  }
  if (fields[1] == "DISCARD") return Move::of(Kind::discard, rank);
  if (fields[1] == "BURN") return Move::of(Kind::burn, rank);
  if (fields[1].find('X') != std::string_view::npos) {
    const auto [x, y] = parse_leg(fields[1], 'X');
    return Move::of(Kind::swap, rank, owner(std::min(x, y)), {std::min(x, y), std::max(x, y)});
  }
  const Move::Leg leg = parse_leg(fields[1], '-');
  const Kind kind = rank == king && leg.from != home ? Kind::sweep : Kind::step;
  return Move::of(kind, rank, owner(leg.from), leg);
}

}  // namespace

State Jackaroo::parse_position(std::string_view text) const {
  const std::string upper = uppercase(text);
  const auto fields = words(upper);
  State state = empty_table();
  state.burned = fields.size() == 6 && fields[5] == "BURN";
  if (fields.size() != 5 && !state.burned) {
    refuse(
        "a position is PIECES HANDS FIRE DEALER TURN, and perhaps burn, as in "
        "'H,H,12,S4/H,H,H,19/H,H,40,41/H,H,H,H A7J/249/5QK/368T 2KK 3 3'");
  }
  if (state.burned && !rules_.ten_burns) refuse("burn comes only under ten=burn");
  state.board = parse_board(fields[0]);
  Cards counted;
  parse_hands(fields[1], state, counted);
  state.fire_pile = parse_cards(fields[2], counted);
  state.dealer = parse_integer("the dealer", fields[3], 0, jackaroo::seats - 1);
  state.turn = parse_integer("the turn", fields[4], 0, jackaroo::seats - 1);

  int cards = state.fire_pile.size();
  for (const int size : state.hand_sizes) cards += size;
  if (cards > deck_size) refuse("the hands and the Fire Pile hold more than 52 cards");
  if (state.hand_sizes[state.turn] == 0 && !state.hands_are_empty()) {
    refuse("{} is to move but holds no card", seat_colours[state.turn]);
  }
  for (Team team = 0; team < 2; ++team) {
    if (!all_safe(state.board[team] & state.board[partner_of(team)])) continue;
    if (state.result != unfinished) refuse("both teams have all their pieces Safe");
    state.result = static_cast<Result>(team);
  }
  return state;
}

std::string Jackaroo::position_text(const State& state) {
  std::string pieces;
  std::string hands;
  for (Seat seat = 0; seat < jackaroo::seats; ++seat) {
    for (int i = count(state.board[seat]); i < pieces_each; ++i) pieces += "H,";
    for_each_place(state.board[seat], [&](Place place) { (pieces += place_text(place)) += ','; });
    hands += cards_text(state.hands[seat], state.hidden_cards(seat));
    const char separator = seat + 1 < jackaroo::seats ? '/' : ' ';
    pieces.back() = separator;
    hands += separator;
  }
  return formatted("{}{}{} {} {}{}", pieces, hands, cards_text(state.fire_pile), state.dealer,
                   state.turn, state.burned ? " burn" : "");
}

// Whichever way it is written, the move comes back as the generator lists it, so that partners
// cannot signal by its spelling.
Move Jackaroo::parse_move(const State& state, std::string_view text) const {
  const std::string upper = uppercase(text);
  const Move written = read_move(state, words(upper));
  if (const auto fault = Checker(rules_, state).fault(written)) refuse("{}", *fault);
  if (written.kind != Kind::step && written.kind != Kind::split) return written;

  const auto board_after = [&](Move move) {
    Board board = state.board;
    move_pieces(board, move);
    return board;
  };
  Moves moves;
  add_plays(rules_, state, written.cards(), moves);
  const Move* listed = std::ranges::find(moves, board_after(written), board_after);
  if (listed == moves.end()) throw std::logic_error("a legal move was not generated");
  return *listed;
}

std::string Jackaroo::move_text(const State& /*state*/, Move move) {
  if (move.kind == Kind::fold) return "fold " + cards_text(move.cards());
  std::string text{rank_letters[move.rank], ' '};
  if (move.kind == Kind::discard) return text + "discard";
  if (move.kind == Kind::burn) return text + "burn";
  const auto leg_text = [&](Move::Leg leg) {
    return place_text(leg.from) + (move.kind == Kind::swap ? 'x' : '-') + place_text(leg.to);
  };
  text += leg_text(move.legs[0]);
  return move.kind == Kind::split ? text + ' ' + leg_text(move.legs[1]) : text;
}

}  // namespace outback
