#pragma once

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace outback::detail {

// Where a node is in its arena, in lines. Zero is no node.
using Link = std::uint32_t;

// One search's nodes, in stretches that are allocated as they are needed and kept for the next.
class Arena {
 public:
  struct alignas(64) Line {
    std::byte bytes[64];  // NOLINT(*-avoid-c-arrays): raw storage
  };

  // A thread's private stretch of the arena, so that most allocations share nothing.
  class Cursor {
   public:
    // Returns 0 when the arena is full.
    Link allocate(Arena& arena, std::size_t bytes) {
      const auto lines = static_cast<Link>(lines_for(bytes));
      while (next_ + lines > end_) {
        if (!arena.take_stretch(next_, end_)) return 0;
      }
      return (next_ += lines) - lines;
    }

   private:
    Link next_ = 0;
    Link end_ = 0;
  };

  static constexpr std::size_t stretch_bytes = std::size_t{64} << 10;
  static constexpr std::size_t lines_for(std::size_t bytes) {
    return (bytes + sizeof(Line) - 1) / sizeof(Line);
  }

  void reset(std::size_t bytes) {
    limit_ = std::min<std::size_t>(bytes / stretch_bytes, std::size_t{1} << 21);
    if (limit_ > 0) limit_ += short_stretches - 1;
    if (limit_ > stretches_.size()) stretches_.resize(limit_);
    taken_.store(0, std::memory_order_relaxed);
  }

  void* at(Link link) const {
    assert(link != 0 && link / stretch_lines < taken_.load());
    return &stretches_[link / stretch_lines][link % stretch_lines];
  }
  std::size_t bytes_used() const {
    std::size_t lines = 0;
    for (Link index = 0; index < taken_.load(); ++index) lines += lines_in(index);
    return lines * sizeof(Line);
  }

 private:
  static constexpr Link stretch_lines = stretch_bytes / sizeof(Line);
  using Stretch = Line[];  // NOLINT(*-avoid-c-arrays): raw storage

  // Thousands of small searches may be in flight, so the first stretch is split in five: a
  // sixteenth, another, an eighth, a quarter and a half.
  static constexpr Link short_stretches = 5;
  static constexpr Link lines_in(Link index) {
    return stretch_lines >> (short_stretches - std::clamp<Link>(index, 1, short_stretches));
  }

  bool take_stretch(Link& next, Link& end) {
    Link index = taken_.load(std::memory_order_relaxed);
    do {
      if (index >= limit_) return false;
    } while (!taken_.compare_exchange_weak(index, index + 1, std::memory_order_relaxed));
    if (!stretches_[index])
      stretches_[index] = std::make_unique_for_overwrite<Stretch>(lines_in(index));
    next = std::max<Link>(index * stretch_lines, 1);  // zero is no node
    end = index * stretch_lines + lines_in(index);
    return true;
  }

  std::vector<std::unique_ptr<Stretch>> stretches_;
  std::size_t limit_ = 0;
  std::atomic<Link> taken_ = 0;
};

}  // namespace outback::detail
