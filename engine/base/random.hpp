#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

namespace outback {

__extension__ using Uint128 = unsigned __int128;

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

inline constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

// Hashes a sequence of integers. Seeds are derived with it, so that streams are never shared.
template <class... Parts>
constexpr std::uint64_t hash_of(Parts... parts) {
  std::uint64_t hash = 0;
  ((hash = mix(hash + golden_gamma) ^ static_cast<std::uint64_t>(parts)), ...);
  return mix(hash + golden_gamma);
}

constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char c : text) hash = hash_of(hash, static_cast<unsigned char>(c));
  return hash;
}

// What a derived seed is for.
enum class Stream : std::uint8_t {
  opening,
  deal,
  bot,
  weights,
  batch,
  self_play,
  ladder,
  luck,
  seats,
  tuning
};

// The wyrand generator. The distributions are our own, since the standard's differ between
// libraries.
class Rng {
 public:
  explicit constexpr Rng(std::uint64_t seed) : state_(seed) {}

  // A seed that would go on from here.
  constexpr std::uint64_t state() const { return state_; }

  constexpr std::uint64_t next() {
    state_ += 0xa0761d6478bd642f;
    const Uint128 product = Uint128{state_} * (state_ ^ 0xe7037ed1a0b428db);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }

  // Uniform in [0, bound), with a bias below bound / 2^64.
  template <class Integer>
  constexpr Integer below(Integer bound) {
    return static_cast<Integer>((Uint128{next()} * static_cast<std::uint64_t>(bound)) >> 64);
  }

  // Uniform in (0, 1), never either end.
  float uniform() { return (static_cast<float>(next() >> 41) + 0.5F) * 0x1p-23F; }

  float gumbel() { return -std::log(-std::log(uniform())); }

  template <class Items>
  auto pick(const Items& items) {
    return items[below(items.size())];
  }

  template <class Items>
  void shuffle(Items& items) {
    for (auto left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace outback
