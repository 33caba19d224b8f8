#pragma once

#include <future>
#include <list>
#include <vector>

#include "outback/search/tree/detail/leaf_batch.hpp"

namespace outback {

// The one driver of a Tree, for play, self-play and analysis. It can be suspended:
//
//   bot.begin(view, budget)
//   while (!bot.advance(rng)) get the answers that bot.evaluator() waits for, if any
//   bot.decision()
//
// decide() does just that.
template <Game G, Evaluator<G> E>
class TreeBot final : public Bot<G> {
 public:
  using Move = typename G::Move;

  // A root policy of your own takes the place of the one that the settings name.
  TreeBot(const G& game, const SearchSettings& settings, const E& evaluator,
          std::unique_ptr<RootPolicy> policy = nullptr)
      : tree_(game, settings, std::move(policy)), worker_(tree_, settings.batch, evaluator) {
    if (std::derived_from<E, RolloutEvaluator<G>>) check_for_rollouts(settings);
    for (int thread = 1; thread < settings.threads; ++thread)
      helpers_.emplace_back(tree_, settings.batch, evaluator);
  }

  Decision<Move> decide(const View<G>& view, const Budget& budget, Rng& rng) override {
    begin(view, budget);
    while (!advance(rng)) worker_.answer_now();
    throw_if_interrupted();
    return decision();
  }

  // Without `evaluates_root`, the root's priors are uniform.
  void begin(const View<G>& view, const Budget& budget, bool evaluates_root = true) {
    int history = 0;
    if constexpr (requires(E asked) { asked.history(); }) history = evaluator().history();
    root_ = &tree_.open(view, budget, history);
    is_searched_ = root_->moves.size() > 1 || budget.analyse;
    stage_ = !is_searched_ ? Stage::over : evaluates_root ? Stage::asking_root : Stage::starting;
    has_helpers_ = !helpers_.empty() && budget.sims != 0;
  }

  // True once the search is over. It also returns now and then with nothing to wait for, so that
  // its thread is soon free for other work. With several threads it is suspended only for the
  // root's evaluation.
  bool advance(Rng& rng) {
    if (!start(rng)) return false;
    if (stage_ == Stage::searching && has_helpers_) {
      search_with_helpers();
    } else if (stage_ == Stage::searching && !worker_.advance()) {
      return false;
    }
    stage_ = Stage::over;
    return true;
  }

  // The first part of advance(), for a caller that wants to see the root's evaluation.
  bool start(Rng& rng) {
    if (stage_ >= Stage::searching) return true;
    Evaluation evaluation;
    if constexpr (BatchEvaluator<E, G>) {
      if (stage_ == Stage::asking_root && evaluator().likes_batches()) {
        stage_ = Stage::awaiting_root;
        if (evaluator().ask({&root_, 1})) return false;
      }
      if (stage_ == Stage::awaiting_root) evaluation = evaluator().answer(0);
    }
    if (stage_ == Stage::asking_root) evaluation = evaluator().evaluate(*root_, rng);
    tree_.start(evaluation, rng);
    worker_.join(0);
    for (int thread = 0; Worker& helper : helpers_) helper.join(++thread);
    stage_ = Stage::searching;
    return true;
  }

  // False if there was only one move.
  bool is_searched() const { return is_searched_; }
  Decision<Move> decision() const {
    return is_searched_ ? tree_.decision() : Decision<Move>{root_->moves[0]};
  }
  std::vector<Candidate<Move>> candidates() const override {
    return is_searched_ ? tree_.candidates() : std::vector<Candidate<Move>>();
  }

  E& evaluator() { return worker_.evaluator; }
  Tree<G>& tree() { return tree_; }
  const Tree<G>& tree() const { return tree_; }
  // Tree levels that the first thread has walked, over all searches.
  std::int64_t levels() const { return worker_.batch.first_walker().levels(); }

 private:
  enum class Stage : std::uint8_t { asking_root, awaiting_root, starting, searching, over };

  // One thread's share of the search.
  struct alignas(64) Worker {
    Worker(Tree<G>& tree, int leaves, E own) : batch(tree, leaves), evaluator(std::move(own)) {}

    void join(int thread) {
      batch.join(thread);
      asked = 0;
    }

    bool advance() {
      if constexpr (BatchEvaluator<E, G>) {
        while (batch.size() > 1 || evaluator.likes_batches()) {
          for (std::size_t leaf = 0; leaf < asked; ++leaf)
            batch.answer(leaf, evaluator.answer(leaf));
          const auto leaves = batch.gather();
          asked = leaves.size();
          if (leaves.empty() || evaluator.ask(leaves)) return leaves.empty();
        }
      }
      // Enough to dwarf the cost of a pause.
      constexpr int leaves_between_pauses = 32;
      Walker<G>& walker = batch.first_walker();
      while (const Leaf<G>* leaf = walker.next()) {
        walker.answer(evaluator.evaluate(*leaf, walker.rng()));
        if (++evaluated % leaves_between_pauses == 0) return false;
      }
      return true;
    }

    void answer_now() {
      if constexpr (BatchEvaluator<E, G>) evaluator.answer_now();
    }

    detail::LeafBatch<G> batch;
    E evaluator;
    std::size_t asked = 0;  // leaves whose answers are still to be taken
    std::uint64_t evaluated = 0;
  };

  // Plain threads, not tasks: all must run at once, whatever a task pool is doing.
  void search_with_helpers() {
    const auto search = [](Worker* worker) {
      while (!worker->advance()) worker->answer_now();
    };
    std::vector<std::future<void>> threads;
    threads.reserve(helpers_.size());
    for (Worker& helper : helpers_)
      threads.push_back(std::async(std::launch::async, search, &helper));
    search(&worker_);
    for (auto& thread : threads) thread.get();
  }

  Tree<G> tree_;
  Worker worker_;
  std::list<Worker> helpers_;
  const Leaf<G>* root_ = nullptr;
  Stage stage_ = Stage::over;
  bool is_searched_ = false;
  bool has_helpers_ = false;
};

}  // namespace outback
