#include <algorithm>
#include <bitset>
#include <cctype>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/billabong/detail/checker.hpp"
#include "outback/engine/billabong/detail/colours.hpp"
#include "outback/engine/billabong/game.hpp"

namespace outback {

using namespace billabong;

namespace {

Point parse_point(std::string_view text) {
  const auto parts = split(text, ',');
  const auto x = to_integer(parts.front());
  const auto y = to_integer(parts.back());
  if (parts.size() != 2 || !x || !y) refuse("{} is not a square such as 12,10", quote(text));
  if (*x < 1 || *x > columns || *y < 1 || *y > rows) {
    refuse("{} is off the board, which runs from 1,1 to {},{}", quote(text), columns, rows);
  }
  return {static_cast<int>(*x - 1), static_cast<int>(*y - 1)};
}

Seat parse_colour(std::string_view letter, int players) {
  const auto colours = colour_letters.substr(0, players);
  const auto seat = letter.size() == 1 ? colours.find(lowercase(letter)) : std::string_view::npos;
  if (seat == std::string_view::npos) {
    refuse("{} is not one of the colours in play, {}", quote(letter), colours);
  }
  return static_cast<Seat>(seat);
}

// The number of players that a position's first word names, or 0.
int count_colours(std::string_view word) {
  return word.size() >= 2 && colour_letters.starts_with(lowercase(word))
             ? static_cast<int>(word.size())
             : 0;
}

}  // namespace

void Billabong::infer_options(Spec& spec, std::string_view position) {
  const auto fields = words(position);
  if (spec.find("players") || fields.empty() || count_colours(fields[0]) == 0) return;
  spec.set("players", std::to_string(count_colours(fields[0])));
}

State Billabong::parse_position(std::string_view text) const {
  const auto fields = words(text);
  if (fields.size() < 3) refuse("a position is COLOURS PHASE TURN PIECES, as in 'rg place r'");
  const int colours = count_colours(fields[0]);
  if (colours == 0) refuse("the colours must be rg, rgb or rgby, not {}", quote(fields[0]));
  if (colours != players_) refuse("it has {} colours, but players={}", colours, players_);
  const std::string phase = lowercase(fields[1]);
  if (phase != "place" && phase != "race") {
    refuse("the phase must be place or race, not {}", quote(fields[1]));
  }

  State state = empty_board();
  state.turn = parse_colour(fields[2], players_);
  std::bitset<squares> taken;
  for (const auto pivots : std::span(fields).subspan(3)) {
    const Seat seat = parse_colour(pivots.substr(0, 1), players_);
    const Point point = parse_point(pivots.substr(1));
    const bool racing = pivots[0] == racing_letters[seat];
    const int placed = count_placed(state.mobs[seat]);
    if (in_lake(point)) refuse("{} is in the lake", point_text(point));
    if (taken[square_at(point)]) refuse("two kangaroos stand on {}", point_text(point));
    if (placed == kangaroos_each)
      refuse("{} has more than five kangaroos", lowercase(seat_colours[seat]));
    if (racing && phase == "place") {
      refuse("{} cannot be racing during placement: write it in lowercase", pivots);
    }
    taken.set(square_at(point));
    state.mobs[seat][placed] = square_at(point) + (racing ? lap : 0);
    --state.to_place;
  }
  if (phase == "place") {
    settle_placement(state);
  } else {
    settle_race(state);
  }
  return state;
}

void Billabong::settle_placement(State& state) const {
  if (state.to_place == 0) refuse("every kangaroo is placed, so the phase must be race");
  const int rounds = count_placed(state.mobs[state.turn]);
  for (Seat seat = 0; seat < players_; ++seat) {
    const int expected = rounds + (seat < state.turn ? 1 : 0);
    if (count_placed(state.mobs[seat]) == expected) continue;
    refuse("the counts do not fit the turn: {} is to place with {} placed, and {} has {}",
           lowercase(seat_colours[state.turn]), rounds, lowercase(seat_colours[seat]),
           count_placed(state.mobs[seat]));
  }
}

void Billabong::settle_race(State& state) const {
  state.to_place = 0;
  for (Seat seat = 0; seat < players_; ++seat) {
    std::ranges::replace(state.mobs[seat], unplaced, finished);
    if (count_unfinished(state.mobs[seat]) > 0) continue;
    if (state.result != unfinished) refuse("more than one colour has no kangaroos left");
    state.result = static_cast<Result>(seat);
  }
}

std::string Billabong::position_text(const State& state) const {
  std::string text = formatted("{} {} {}", colour_letters.substr(0, players_),
                               state.to_place > 0 ? "place" : "race", colour_letters[state.turn]);
  for (Seat seat = 0; seat < players_; ++seat) {
    Mob mob = state.mobs[seat];
    std::ranges::sort(mob, {}, square_of);
    for (const Spot spot : mob) {
      if (spot >= finished) continue;
      ((text += ' ') += letter_of(seat, spot)) += point_text(point_of(spot));
    }
  }
  return text;
}

Move Billabong::parse_move(const State& state, std::string_view text) {
  const auto fields = words(text);
  const std::string kind = fields.empty() ? "" : uppercase(fields[0]);
  const auto points_from = [&](std::size_t first) {
    std::vector<Point> points;
    for (auto i = first; i < fields.size(); ++i) points.push_back(parse_point(fields[i]));
    return points;
  };
  const Checker checker(state);
  if (kind == "PASS" && fields.size() == 1) return checker.pass();
  if (kind == "P" && fields.size() == 2) return checker.place(parse_point(fields[1]));
  if (kind == "W" && fields.size() == 3) {
    return checker.walk(parse_point(fields[1]), parse_point(fields[2]));
  }
  if (kind == "J" && fields.size() >= 3)
    return checker.jump(parse_point(fields[1]), points_from(2));
  refuse("a move is 'P square', 'W from to', 'J from pivot...' or 'pass', as in 'W 9,9 8,10'");
}

std::string Billabong::move_text(const State& state, Move move) {
  const Spot from = origin(state, move);
  if (from == unplaced) return "P " + point_text(point_of(move.to()));
  if (from == move.to()) return "pass";
  const Checker checker(state);
  return checker.text(checker.route(move));
}

}  // namespace outback
