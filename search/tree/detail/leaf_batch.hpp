#pragma once

#include <algorithm>
#include <vector>

#include "outback/search/tree/detail/walker.hpp"

namespace outback::detail {

// One thread's walkers of a tree. Each takes one simulation to its leaf, and the virtual losses on
// its way send the next one elsewhere.
template <Game G>
class LeafBatch {
 public:
  LeafBatch(Tree<G>& tree, int size) {
    walkers_.reserve(size);
    for (int i = 0; i < size; ++i) walkers_.emplace_back(tree, cursor_);
  }
  LeafBatch(const LeafBatch&) = delete;
  LeafBatch& operator=(const LeafBatch&) = delete;
  ~LeafBatch() = default;

  int size() const { return static_cast<int>(walkers_.size()); }
  Walker<G>& first_walker() { return walkers_[0]; }
  const Walker<G>& first_walker() const { return walkers_[0]; }

  void join(int thread) {
    cursor_ = {};
    for (int i = 0; i < size(); ++i) walkers_[i].join(thread * size() + i);
  }

  // The next leaves to evaluate, all different. None when the search is over.
  std::span<const Leaf<G>* const> gather() {
    leaves_.clear();
    askers_.clear();
    if (size() > 1) {
      for (Walker<G>& walker : walkers_) walker.catch_up();
    }
    for (Walker<G>& walker : walkers_) {
      if (walker.is_waiting()) ask(walker);
    }
    for (Walker<G>& walker : walkers_) {
      if (!walker.is_waiting()) ask(walker);
    }
    return leaves_;
  }

  void answer(std::size_t leaf, const Evaluation& evaluation) { askers_[leaf]->answer(evaluation); }

 private:
  void ask(Walker<G>& walker) {
    const Leaf<G>* leaf = walker.next(/*owes_results=*/!leaves_.empty());
    if (leaf == nullptr) return;
    if (std::ranges::any_of(askers_, [&](auto* other) { return walker.shares_leaf_with(*other); }))
      return;  // it waits until that leaf has become a node
    leaves_.push_back(leaf);
    askers_.push_back(&walker);
  }

  Arena::Cursor cursor_;
  std::vector<Walker<G>> walkers_;
  std::vector<const Leaf<G>*> leaves_;
  std::vector<Walker<G>*> askers_;  // for each of those
};

}  // namespace outback::detail
