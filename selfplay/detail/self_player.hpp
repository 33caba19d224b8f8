#pragma once

#include <optional>

#include "outback/nn/net_evaluator.hpp"
#include "outback/search/detail/walker.hpp"
#include "outback/selfplay/bots.hpp"
#include "outback/selfplay/detail/trajectory.hpp"

namespace outback::detail {

template <LearnableGame G>
class SelfPlayerOf final : public SelfPlayer {
 public:
  SelfPlayerOf(const G& game, const TrainSettings& settings, std::span<const std::string> openings)
      : game_(game),
        settings_(settings),
        openings_(openings),
        tree_(game, search()),
        walker_(tree_) {}

  void begin(std::int64_t number) override {
    number_ = number;
    seed_ = hash_of(settings_.seed, Stream::self_play, number);
    rng_ = Rng(seed_);
    trajectory_.emplace(game_, first_position());
    asked_ = nullptr;
    searching_ = false;
    sims_ = 0;
    cache_.change_network();
  }

  bool advance(Query& query) override {
    if (asked_ != nullptr) {
      const Evaluation evaluation = decode(game_, asked_->viewer, query);
      if (searching_) cache_.keep(evaluation);
      take(evaluation);
    }
    asked_ = next_leaf();
    if (asked_ == nullptr) return false;
    encode(game_, *asked_, query);
    if (!searching_) head_start_ = query.move_logits;
    return true;
  }

  GameData finish() override {
    GameData data = trajectory_->data(settings_.targets, rng_.next(), false);
    const Result result = game_.result(episode().state());
    write_moves(episode(), data.record);
    data.record.number = number_;
    data.record.seed = settings_.seed;
    data.record.bots.assign(game_.seats(), "net");
    data.record.set_result(result, game_.seats(), game_.teams());
    data.sims = sims_;
    return data;
  }

 private:
  Episode<G>& episode() { return trajectory_->episode; }

  SearchSettings search() const {
    SearchSettings search = network_search(HiddenGame<G>);
    search.candidates = static_cast<int>(settings_.search.candidates);
    search.sims_per_candidate = 1;
    search.noise = static_cast<float>(settings_.search.noise);
    search.value_weight = static_cast<float>(settings_.search.value_weight);
    search.exploration = static_cast<float>(settings_.search.exploration);
    return search;
  }

  typename G::State first_position() {
    if (rng_.uniform() < settings_.play.from_start) return game_.start(rng_);
    auto state =
        openings_.empty() ? game_.opening(rng_) : game_.parse_position(rng_.pick(openings_));
    MoveList<G> moves;
    for (auto left = rng_.below(settings_.play.random_moves + 1); left > 0; --left) {
      game_.legal_moves(state, moves);
      if (moves.empty()) break;
      auto next = state;
      game_.play(next, rng_.pick(moves));
      if (!is_over(game_, next)) state = next;
    }
    return state;
  }

  void take(const Evaluation& evaluation) {
    if (searching_) {
      walker_.answer(evaluation);
      return;
    }
    tree_.start(evaluation, rng_);
    walker_.join(0);
    searching_ = true;
  }

  const Leaf<G>* next_leaf() {
    for (;;) {
      if (searching_) {
        while (const Leaf<G>* leaf = walker_.next()) {
          const auto known = cache_.find(game_, *leaf);
          if (!known) return leaf;
          walker_.answer(*known);
        }
        play_chosen_move();
      }
      if (is_over(game_, episode().state())) return nullptr;
      episode().deal_if_due(seed_);
      const Leaf<G>& root = tree_.open(episode().view(), {.sims = settings_.search.sims});
      if (root.moves.size() == 1) {
        episode().play(root.moves[0]);
      } else if (HiddenGame<G> && settings_.targets.policy_memory == 0) {
        // Neither the choice nor the target would use the root's evaluation.
        head_start_.assign(root.moves.size(), 0);
        take({});
      } else {
        return &root;
      }
    }
  }

  // The policy target starts between the network's logits and the head start's. Starting from the
  // network's alone, each generation would add to the last, until no other move was ever searched.
  void play_chosen_move() {
    throw_if_interrupted();
    const Root& root = tree_.root();
    const auto memory = static_cast<float>(settings_.targets.policy_memory);
    std::vector<float>& policy = head_start_;
    for (int i = 0; i < std::ssize(policy); ++i)
      policy[i] = std::lerp(policy[i], root.logit(i), memory);
    root.improve(policy);
    trajectory_->note(root.expected_values(policy), tree_.moves(), policy);
    episode().play(tree_.moves()[root.best()]);
    sims_ += root.sims();
    searching_ = false;
  }

  G game_;
  const TrainSettings& settings_;
  std::span<const std::string> openings_;
  Tree<G> tree_;
  Walker<G> walker_;
  EvaluationCache<G> cache_;

  std::int64_t number_ = 0;
  std::uint64_t seed_ = 0;
  Rng rng_{0};
  std::optional<Trajectory<G>> trajectory_;
  const Leaf<G>* asked_ = nullptr;
  bool searching_ = false;
  std::vector<float> head_start_;  // the root's move logits, before the network's corrections
  std::int64_t sims_ = 0;
};

}  // namespace outback::detail
