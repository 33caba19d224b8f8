#pragma once

#include <cstdint>
#include <vector>

#include "outback/engine/base/random.hpp"

namespace outback::detail {

// A set of well-mixed hashes, in one block whose size is known in advance.
class KeySet {
 public:
  static constexpr std::size_t bytes_for_each = 12;

  // Empties it, and makes room for so many.
  void reset(std::size_t most) { slots_.assign(most * bytes_for_each / sizeof(slots_[0]) + 1, 0); }

  bool contains(std::uint64_t key) const { return slots_[slot_of(key)] != 0; }

  // False if it was there already.
  bool insert(std::uint64_t key) { return std::exchange(slots_[slot_of(key)], key | 1) == 0; }

 private:
  std::size_t slot_of(std::uint64_t key) const {
    auto slot = static_cast<std::size_t>(Uint128{key} * slots_.size() >> 64);
    while (slots_[slot] != 0 && slots_[slot] != (key | 1))
      slot = slot + 1 == slots_.size() ? 0 : slot + 1;
    return slot;
  }

  std::vector<std::uint64_t> slots_;  // zero is empty
};

}  // namespace outback::detail
