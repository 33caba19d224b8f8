#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "outback/engine/game.hpp"

namespace outback::detail {

// What is known of how soon one side can force a win. The table starts small and doubles as it
// fills, so that a quick proof pays for little memory.
class WinTable {
 public:
  struct Entry {
    std::uint64_t key = 0;
    std::int32_t action = 0;    // of the move that last settled a search here
    std::uint8_t at_least = 0;  // plies; zero in an empty entry
    std::uint8_t at_most = never_wins;
    std::uint8_t effort = 0;  // the bits in the count of nodes that it took
  };

  // While it doubles, the old entries take room too.
  explicit WinTable(std::size_t most_bytes)
      : most_entries_(std::bit_floor(most_bytes / sizeof(Entry) * 2 / 3)), entries_(1024) {}

  const Entry* find(std::uint64_t key) const {
    const Entry* pair = &entries_[first_slot(key)];
    const Entry* entry = pair[0].key == key ? pair : pair + 1;
    return entry->key == key && entry->at_least != 0 ? entry : nullptr;
  }

  void store(const Entry& entry) {
    if (2 * added_ > entries_.size() && entries_.size() < most_entries_) grow();
    Entry* pair = &entries_[first_slot(entry.key)];
    const bool is_new = pair[0].key != entry.key && pair[1].key != entry.key;
    added_ += is_new ? 1 : 0;
    pair[(is_new ? pair[1].effort < pair[0].effort : pair[1].key == entry.key) ? 1 : 0] = entry;
  }

 private:
  std::size_t first_slot(std::uint64_t key) const { return key & (entries_.size() - 2); }

  void grow() {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(2 * entries_.size()));
    added_ = 0;
    for (const Entry& entry : old) {
      if (entry.at_least != 0) store(entry);
    }
  }

  std::size_t most_entries_;
  std::vector<Entry> entries_;
  std::size_t added_ = 0;
};

}  // namespace outback::detail
