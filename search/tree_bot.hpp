#pragma once

#include <deque>
#include <exception>
#include <future>
#include <vector>

#include "outback/search/detail/walker.hpp"

namespace outback {

// A bot that searches one Tree, on as many threads as its settings say.
template <Game G, Evaluator<G> E>
class TreeBot final : public Bot<G> {
 public:
  using Move = typename G::Move;

  TreeBot(const G& game, const SearchSettings& settings, const E& evaluator)
      : tree_(game, settings) {
    for (int thread = 0; thread < settings.threads; ++thread)
      workers_.emplace_back(tree_, evaluator);
  }

  Decision<Move> decide(const View<G>& view, const Budget& budget, Rng& rng) override {
    const Leaf<G>& root = tree_.open(view, budget);
    searched_ = root.moves.size() > 1 || budget.analyse;
    if (!searched_) return {root.moves[0]};
    tree_.start(workers_[0].evaluator.evaluate(root, rng), rng);

    // Plain threads, not tasks: all must run at once, whatever the task pool is doing.
    std::vector<std::future<void>> helpers;
    for (int thread = 1; thread < std::ssize(workers_) && budget.sims != 0; ++thread) {
      helpers.push_back(std::async(std::launch::async, [this, thread] { search(thread); }));
    }
    search(0);
    for (auto& helper : helpers) helper.get();
    throw_if_interrupted();
    return tree_.decision();
  }

  std::vector<Candidate<Move>> candidates() const override {
    return searched_ ? tree_.candidates() : std::vector<Candidate<Move>>();
  }

  const Tree<G>& tree() const { return tree_; }
  // Tree levels that the first thread has walked, over all searches.
  std::int64_t levels() const { return workers_[0].walker.levels(); }

 private:
  struct alignas(64) Worker {
    Worker(Tree<G>& tree, E own) : walker(tree), evaluator(std::move(own)) {}

    Walker<G> walker;
    E evaluator;
  };

  void search(int thread) {
    auto& [walker, evaluator] = workers_[thread];
    walker.join(thread);
    while (const Leaf<G>* leaf = walker.next())
      walker.answer(evaluator.evaluate(*leaf, walker.rng()));
  }

  Tree<G> tree_;
  std::deque<Worker> workers_;
  bool searched_ = false;
};

}  // namespace outback
