#pragma once

#include <string_view>
#include <vector>

#include "outback/nn/inference/network.hpp"
#include "outback/search/evaluator.hpp"

namespace outback {

// What a network said of one search's recent leaves. The search meets them again by another order
// of moves, and on its next turn.
class EvaluationCache {
 public:
  // A leaf's place in the cache. Zero is for one that is not worth keeping.
  using Key = std::uint64_t;

  explicit EvaluationCache(std::size_t size) : size_(size) {}

  template <Game G>
  Key key_of(const G& game, const Leaf<G>& leaf) const {
    // Sampled hands hardly ever come again, and nor does a position with the same past.
    if (HiddenGame<G> || !leaf.past.empty() || leaf.is_root || size_ == 0) return 0;
    return hash_of(game.key(leaf.state), moves_hash(leaf), leaf.is_thorough());
  }

  const Answer* find(Key key) const {
    if (key == 0 || entries_.empty()) return nullptr;
    const Entry& entry = entries_[key & (size_ - 1)];
    return entry.key == key && entry.generation == generation_ ? &entry.answer : nullptr;
  }

  void keep(Key key, const Answer& answer) {
    if (key == 0) return;
    entries_.resize(size_);
    Entry& entry = entries_[key & (size_ - 1)];
    entry.key = key;
    entry.generation = generation_;
    entry.answer = answer;
  }

  void forget() { ++generation_; }

 private:
  // Equal keys can list their moves otherwise, and logits go by the list.
  template <Game G>
  static std::size_t moves_hash(const Leaf<G>& leaf) {
    const auto bytes = std::as_bytes(std::span<const typename G::Move>(leaf.moves));
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }

  struct Entry {
    Key key = 0;
    // Not part of the key, or earlier games would decide which leaves collide in this one.
    std::uint64_t generation = 0;
    Answer answer;
  };

  std::size_t size_;  // a power of two, or 0
  std::vector<Entry> entries_;
  std::uint64_t generation_ = 0;
};

}  // namespace outback
