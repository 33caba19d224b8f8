// Draws the track as a square of 20 cells a side, with a Base at each corner.

#include "outback/engine/format.hpp"
#include "outback/engine/jackaroo/game.hpp"
#include "outback/engine/jackaroo/obstacles.hpp"

namespace outback {

using namespace jackaroo;

namespace {

constexpr int side = track_length / jackaroo::seats;

std::string cell_mark(const Board& board, Places protected_cells, int cell) {
  if (contains(protected_cells, cell)) return formatted("[{}]", board.owner(cell));
  if (contains(board.occupied(), cell)) return formatted("({})", board.owner(cell));
  if (cell % side == 0) return " + ";
  return cell % side == gate_of(1) ? " > " : " . ";
}

std::string seat_line(const State& state, Seat seat) {
  std::string safe;
  for (int i = 0; i < pieces_each; ++i) {
    safe += contains(state.board[seat], first_safe + i) ? " #" : " .";
  }
  std::string hand;
  state.hands[seat].for_each_card([&](Rank rank) { (hand += ' ') += rank_letters[rank]; });
  for (int i = 0; i < state.hidden_cards(seat); ++i) hand += " ?";
  return formatted("seat {}   Home {}   Safe{}   hand{}", seat,
                   pieces_each - count(state.board[seat]), safe, hand.empty() ? " -" : hand);
}

// What is written inside the ring, by row.
std::array<std::string, side> centre(const State& state) {
  std::array<std::string, side> lines;
  for (Seat seat = 0; seat < jackaroo::seats; ++seat) lines[3 + 2 * seat] = seat_line(state, seat);
  lines[12] =
      formatted("Seat {} deals. The Fire Pile holds {}.", state.dealer, state.fire_pile.size());
  if (state.burned) lines[13] = formatted("Seat {} is burned, and must discard.", state.turn);
  lines[15] = "Seats 0 and 2 play 1 and 3, clockwise.";
  lines[16] = "(0) piece   [0] protected   + Base   > gate";
  return lines;
}

}  // namespace

std::string Jackaroo::picture(const State& state) const {
  const Places protected_cells = Obstacles(rules_, state.board).protected_cells();
  const auto mark = [&](int cell) { return cell_mark(state.board, protected_cells, cell); };
  const auto edge = [](auto entry, int first, int step) {
    std::string line = "   ";
    for (int i = 0; i <= side; ++i) line += entry(first + i * step);
    return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  };
  const auto number = [](int cell) { return formatted("{:2} ", cell); };

  const auto lines = centre(state);
  std::string text = edge(number, 0, 1) + edge(mark, 0, 1);
  for (int row = 1; row < side; ++row) {
    const int left = track_length - row;
    const int right = side + row;
    text += formatted("{:2} {}    {:50}{} {}\n", left, mark(left), lines[row], mark(right), right);
  }
  return text + edge(mark, 3 * side, -1) + edge(number, 3 * side, -1);
}

}  // namespace outback
