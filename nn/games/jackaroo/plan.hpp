#pragma once

// What a seat could do with the rest of its hand, if the others left its pieces alone.
//
// Places are counted along the seat's own way: 0 is the cell behind its Base, 75 its gate, and the
// Safe places and Home keep their numbers. A step forward is then a shift of a set of places.

#include <algorithm>

#include <hwy/base.h>

#include "outback/nn/games/jackaroo/survey.hpp"

namespace outback::jackaroo::detail {

constexpr Place way_of(Seat seat, Place place) {
  return on_track(place) ? around(progress(seat, place), 1) : place;
}

inline constexpr int most_planned_cards = largest_hand - 1;

// For the hand's first `Size` cards. With that fixed, the loops over their subsets can be unrolled.
template <int Size>
class HandPlan {
 public:
  struct Piece {
    Place from;
    Place to;           // in the best plan for the whole hand
    Place safe;         // the deepest that it reaches with the fewest cards, or Home
    int cards_to_safe;  // those cards
  };

  HandPlan(const Survey& survey, Seat seat, Cards hand)
      : king_steps_(survey.rules.king_sweeps), splits_(count(survey.board[seat] & track) > 1) {
    const Board& board = survey.board;
    Cards left = hand;
    for (Rank& card : cards_) {
      card = std::countr_zero(left.counts) / 4;
      left -= Cards::one(card);
    }
    if (hand.count(jack) > 0) {
      const Places cells = board.occupied() & ~board[seat] & ~survey.obstacles.protected_cells();
      const int start = around(base_of(seat), -1);
      swaps_ = (cells >> start | cells << (track_length - start)) & track;
    }
    const int entries =
        std::min(hand.count(ace) + hand.count(king), pieces_each - count(board[seat]));
    const unsigned safe = safe_pattern(board[seat]);
    for (int i = 0; i < entries; ++i) add_piece(home, safe);
    for_each_place(board[seat], [&](Place place) { add_piece(way_of(seat, place), safe); });
    share_out_cards();
  }

  FixedVector<Piece, pieces_each> pieces;
  int gain = 0;
  int spare_cards = 0;  // that the plan has no use for

 private:
  static constexpr unsigned all = (1U << Size) - 1;
  // For each subset of the cards, as a bit for each.
  template <class T>
  using BySubset = std::array<T, all + 1>;

  static constexpr auto worth = [] {
    std::array<std::uint8_t, home + 1> table{};
    for (Place place = 0; place < home; ++place)
      table[place] = on_track(place) ? 30 + place : 130 + 6 * (place - first_safe);
    return table;
  }();

  static Place highest(Places set) {
    const auto high = static_cast<std::uint64_t>(set >> 64);
    return high != 0 ? 63 + std::bit_width(high)
                     : std::bit_width(static_cast<std::uint64_t>(set)) - 1;
  }

  // Where one card takes a piece from any of these places, if nothing is in its way.
  Places after_card(Rank rank, Places from) const {
    switch (rank) {
      case ace:
        return from << 1 | from << 11;
      case four:
        return (from & track) >> 4 | (from & 0b1111) << (track_length - 4);
      case seven: {
        if (!splits_) return from << 7;
        const Places two = from << 1 | from << 2;
        const Places four_steps = two | two << 2;
        return four_steps | four_steps << 3;
      }
      case jack:
        return (from & track) != 0 ? swaps_ : 0;
      case king:
        return king_steps_ ? from << 13 : 0;
      default:
        return from << (rank + 1);
    }
  }

  void add_piece(Place from, unsigned safe) {
    const int behind = from == home || on_track(from) ? 0 : from - first_safe + 1;
    const int last =
        first_safe - 1 + behind + std::countr_zero((safe | 1U << pieces_each) >> behind);
    if (from == last) return;
    const Places open = (Places{2} << last) - 1;

    BySubset<Places> reached;
    reached[0] = place_bit[from];
    BySubset<Place>& furthest = furthest_[pieces.size()];
    furthest[0] = from;
    // The fewest cards that reach the Safe zone, above how far short of Home they end.
    constexpr int never = (Size + 1) << 8;
    int finish = never;
    HWY_UNROLL(16)
    for (unsigned subset = 1; subset <= all; ++subset) {
      Places places = 0;
      HWY_UNROLL(4)
      for (int card = 0; card < Size; ++card) {
        if ((subset >> card & 1) == 0) continue;
        const unsigned before = subset ^ 1U << card;
        const bool enters =
            before == 0 && from == home && (cards_[card] == ace || cards_[card] == king);
        places |= enters ? place_bit[1] : after_card(cards_[card], reached[before]);
      }
      reached[subset] = places &= open;
      const Place to = furthest[subset] = places != 0 ? highest(places) : from;
      const bool is_safe = (to >= first_safe) & (to != from);
      finish = std::min(finish, is_safe ? std::popcount(subset) << 8 | (home - to) : never);
    }
    if (behind > 0) finish = never;
    pieces.push_back({from, from, static_cast<Place>(home - finish % 256), finish >> 8});
  }

  // best[i][subset] is the most that the first i pieces gain from those cards. Its low bits are the
  // cards that the last of them takes.
  void share_out_cards() {
    std::array<BySubset<int>, pieces_each + 1> best;
    best[0] = {};
    for (int i = 0; i < pieces.size(); ++i) {
      // Negative for cards that are of no use, so that the piece leaves them.
      BySubset<int> gains{};
      HWY_UNROLL(16)
      for (unsigned own = 1; own <= all; ++own) {
        const int more = worth[furthest_[i][own]] - worth[pieces[i].from];
        gains[own] = (more > 0 ? more : -1000) * (1 << Size) + static_cast<int>(own);
      }
      HWY_UNROLL(16)
      for (unsigned subset = 0; subset <= all; ++subset) {
        int most = 0;
        HWY_UNROLL(16)
        for (unsigned own = 0; own <= all; ++own) {
          if ((own & ~subset) == 0)
            most = std::max(most, (best[i][subset ^ own] & ~int{all}) + gains[own]);
        }
        best[i + 1][subset] = most;
      }
    }
    gain = best[pieces.size()][all] >> Size;
    unsigned left = all;
    for (int i = pieces.size(); i-- > 0;) {
      const unsigned own = best[i + 1][left] & all;
      pieces[i].to = furthest_[i][own];
      left ^= own;
    }
    spare_cards = std::popcount(left);
  }

  bool king_steps_;
  bool splits_;       // whether another piece could take the rest of a 7
  Places swaps_ = 0;  // where a Jack could put a piece
  std::array<Rank, Size> cards_;
  std::array<BySubset<Place>, pieces_each> furthest_;  // for each piece
};

}  // namespace outback::jackaroo::detail
