#pragma once

#include <bit>
#include <map>

#include "outback/nn/inference/net_evaluator.hpp"
#include "outback/search/solver/quick_proofs.hpp"
#include "outback/search/tree/tree_bot.hpp"
#include "outback/search/yardsticks/alphabeta.hpp"
#include "outback/search/yardsticks/simple_bots.hpp"
#include "outback/selfplay/bots/bots.hpp"
#include "outback/selfplay/bots/detail/analysis.hpp"
#include "outback/selfplay/games/detail/episode_adapter.hpp"

namespace outback::detail {

// Stands between an episode and a bot, and passes on only the view of the seat to move.
template <LearnableGame G>
class BotOf : public AnyBot {
 public:
  BotOf(G game, std::unique_ptr<Bot<G>> bot, const BotConfig& config)
      : game_(std::move(game)),
        bot_(std::move(bot)),
        budget_(config.budget),
        checked_(config.kind == BotKind::own) {}

  void new_game(const Seating& seating) override {
    rng_ = Rng(seating.seed);
    bot_->new_game(seating.seat, seating.seed);
  }

  std::int64_t play(AnyEpisode& any, const Turn& turn) override {
    Trajectory<G>& trajectory = trajectory_of<G>(any);
    const auto decision = decide(trajectory.episode.view(), budget_for(turn));
    if (turn.notes) trajectory.note(decision.values, reasons(decision, trajectory.episode.view()));
    trajectory.episode.play(decision.move);
    return decision.sims;
  }

  Analysis analyse(const AnyEpisode& any, const Budget& budget) override {
    any.require_decision();
    const View<G> view = trajectory_of<G>(any).episode.view();
    const auto decision = decide(view, budget);
    return analysis_of(game_, view, decision, reasons(decision, view));
  }

 protected:
  using Move = typename G::Move;

  Budget budget_for(const Turn& turn) const {
    Budget budget = budget_;
    if (turn.stop != nullptr) budget.stop = turn.stop;
    return budget;
  }

  virtual Decision<Move> decide(const View<G>& view, const Budget& budget) {
    const auto decision = bot_->decide(view, budget, rng_);
    if (!checked_) return decision;
    MoveList<G> moves;
    game_.legal_moves(view.now(), moves);
    if (std::ranges::count(moves, decision.move) > 0) return decision;
    throw Forfeit(Ending::illegal_move, "its move is not one of legal_moves()");
  }

  // A bot without a tree puts all its weight on the move it chose.
  virtual std::vector<Candidate<Move>> reasons(const Decision<Move>& decision,
                                               const View<G>& view) const {
    auto candidates = bot_->candidates();
    if (!candidates.empty()) return candidates;
    candidates.push_back(
        {decision.move, decision.sims, {}, 1, 1, {decision.move}, decision.proven});
    if (decision.values) candidates[0].value = (*decision.values)[view.seat()];
    return candidates;
  }

  G game_;
  std::unique_ptr<Bot<G>> bot_;
  Budget budget_;
  bool checked_;
  Rng rng_{0};
};

// With many searches in flight, memory is what limits their speed, so each cache only just fits. A
// player meets leaves again on its next turn. A short analysis has no next turn, and few to meet.
inline std::size_t cache_size_for(const BotConfig& config) {
  constexpr std::int64_t most = 1024;
  const std::int64_t sims = config.budget.sims.value_or(most);
  if (config.budget.analyse && sims <= 64) return 0;
  const bool is_deep = config.search.batch > 1 || config.budget.analyse;
  return std::bit_ceil<std::size_t>(is_deep ? std::clamp<std::int64_t>(4 * sims, 16, most) : most);
}

// `mcts` or `net`, which can think in turns.
template <LearnableGame G, class E>
class TreeBotOf : public BotOf<G> {
 public:
  TreeBotOf(const G& game, const BotConfig& config)
      : BotOf<G>(game,
                 std::make_unique<TreeBot<G, E>>(game, config.search, evaluator_for(game, config)),
                 config),
        worlds_(config.worlds) {}

  void new_game(const AnyBot::Seating& seating) override {
    BotOf<G>::new_game(seating);
    is_thinking_ = has_thought_ = is_drawn_ = false;
    drawing_moves_.clear();
    if constexpr (uses_network) search().evaluator().forget();
  }

  bool think(AnyEpisode& any, const AnyBot::Turn& turn, Questions& questions) override {
    if (!std::exchange(is_thinking_, true)) {
      begin(trajectory_of<G>(any), this->budget_for(turn));
      if (search().is_searched()) take_worlds(any, this->budget_);
    }
    has_thought_ = advance(trajectory_of<G>(any));
    // A player's clock must not run while other games have the thread. Analyses share one clock.
    for (; !has_thought_ && this->budget_.ms && !this->budget_.analyse;
         has_thought_ = advance(trajectory_of<G>(any))) {
      if constexpr (uses_network) search().evaluator().answer_now();
    }
    is_thinking_ = !has_thought_;
    if constexpr (uses_network) search().evaluator().add_questions_to(questions);
    return has_thought_;
  }

  Analysis analyse(const AnyEpisode& any, const Budget& budget) override {
    any.require_decision();
    if (!has_thought_) take_worlds(any, budget);
    return BotOf<G>::analyse(any, budget);
  }

 protected:
  using Move = typename G::Move;
  static constexpr bool uses_network = std::same_as<E, NetEvaluator<G>>;

  TreeBot<G, E>& search() { return static_cast<TreeBot<G, E>&>(*this->bot_); }
  virtual void begin(Trajectory<G>& trajectory, const Budget& budget) {
    const View<G> view = trajectory.episode.view();
    search().begin(view, share_with_solver(view, budget, false));
  }
  virtual bool advance(Trajectory<G>& /*trajectory*/) { return search().advance(this->rng_); }

  Decision<Move> decide(const View<G>& view, const Budget& budget) override {
    auto decision = std::exchange(has_thought_, false)
                        ? search().decision()
                        : BotOf<G>::decide(view, share_with_solver(view, budget, budget.analyse));
    with_proofs_ = solver_share_ ? search().candidates() : std::vector<Candidate<Move>>();
    if constexpr (!HiddenGame<G>) {
      if (with_proofs_.empty()) return decision;
      const std::uint64_t key = this->game_.key(view.now());
      const auto known = drawing_moves_.find(key);
      if (known != drawing_moves_.end() && known->second.ply < view.history().size() &&
          !budget.analyse) {
        is_drawn_ = true;
        return {known->second.move, values_of(this->game_, drawn), decision.sims};
      }
      add_quick_proofs(this->game_, view, *solver_share_, decision, with_proofs_);
      is_drawn_ =
          !budget.analyse && decision.proven && decision.proven->outcome == Proven::Outcome::draw;
      if (is_drawn_) drawing_moves_[key] = {decision.move, view.history().size()};
    }
    return decision;
  }

  std::vector<Candidate<Move>> reasons(const Decision<Move>& decision,
                                       const View<G>& view) const override {
    return with_proofs_.empty() ? BotOf<G>::reasons(decision, view) : with_proofs_;
  }

 private:
  // The solver is asked in an analysis of one position, and in a stand-off, where a new move may
  // lose too slowly for the tree to see. Returns the tree's share.
  Budget share_with_solver(const View<G>& view, Budget budget, bool is_lone_analysis) {
    solver_share_.reset();
    if (!HiddenGame<G> && this->game_.seats() == 2 && budget.sims != 0 &&
        ((is_lone_analysis && budget.seeks_proofs) || is_drawn_ || can_repeat(view)))
      solver_share_ = take_solver_share(budget);
    return budget;
  }

  bool can_repeat(const View<G>& view) const {
    MoveList<G> moves;
    if (RepeatingGame<G>) this->game_.legal_moves(view.now(), moves);
    return std::ranges::any_of(moves, [&](Move move) { return view.repeats(this->game_, move); });
  }

  static E evaluator_for(const G& game, const BotConfig& config) {
    if constexpr (uses_network) {
      return {game, config.network, cache_size_for(config)};
    } else {
      return E(game);
    }
  }

  void take_worlds([[maybe_unused]] const AnyEpisode& any, const Budget& budget) {
    if (!worlds_ || budget.sims == 0) return;
    if constexpr (HiddenGame<G>) {
      // Every move meets the same worlds in the same order, and at least two share the simulations.
      const auto count = std::clamp<std::int64_t>(budget.sims.value_or(512) / 2, 1, 1024);
      const View<G> view = trajectory_of<G>(any).episode.view();
      typename G::Sampler sampler;
      sampler.observe(this->game_, view.origin(), view.history());
      auto& taken = search().tree().worlds;
      taken.clear();
      for (const auto& world : worlds_(any, static_cast<int>(count))) {
        auto& state = taken.emplace_back(trajectory_of<G>(*world).episode.state());
        if constexpr (CappedGame<G>) state.plies_left = view.now().plies_left;
        const char* fault = !world->is_complete() ? "it leaves a hand hidden" : nullptr;
        if constexpr (requires { sampler.allows(state); }) {
          if (!sampler.allows(state)) fault = "a seat holds a card that its play has ruled out";
        }
        const std::string seen = this->game_.position_text(view.now());
        if (world->snapshot(view.seat())->position() != seen)
          fault = "the mover would see another position";
        if (fault != nullptr)
          refuse("the world {} does not fit the view {}: {}", quote(world->position()), quote(seen),
                 fault);
      }
    }
  }

  decltype(BotConfig::worlds) worlds_;
  bool is_thinking_ = false;
  bool has_thought_ = false;
  // A stand-off goes round a few positions until the cap, and each is proven only once in a game.
  struct DrawingMove {
    Move move;
    std::size_t ply;  // from which on it holds, since the cap may be what draws
  };
  std::map<std::uint64_t, DrawingMove> drawing_moves_;
  bool is_drawn_ = false;  // the solver's last answer in this game
  std::optional<Budget> solver_share_;
  std::vector<Candidate<Move>> with_proofs_;  // the last search's candidates, if it had any proofs
};

// Any but an outside engine, or a bot that a program has added.
template <LearnableGame G>
std::unique_ptr<AnyBot> make_bot(const G& game, const BotConfig& config) {
  const auto plain = [&](std::unique_ptr<Bot<G>> bot) {
    return std::make_unique<BotOf<G>>(game, std::move(bot), config);
  };
  if (config.kind == BotKind::net)
    return std::make_unique<TreeBotOf<G, NetEvaluator<G>>>(game, config);
  if (config.kind == BotKind::mcts)
    return std::make_unique<TreeBotOf<G, RolloutEvaluator<G>>>(game, config);
  if (config.kind == BotKind::random) return plain(std::make_unique<RandomBot<G>>(game));
  if (config.kind == BotKind::greedy) return plain(std::make_unique<GreedyBot<G>>(game));
  if constexpr (FormulaGame<G>) {
    if (config.kind == BotKind::alphabeta) return plain(std::make_unique<AlphaBetaBot<G>>(game));
  }
  if constexpr (!HiddenGame<G>) {
    if (config.kind == BotKind::solver && game.seats() == 2)
      return plain(std::make_unique<SolverBot<G>>(game, config.search.memory_bytes));
  }
  refuse("{} cannot play {}", quote(config.label), G::name);
}

}  // namespace outback::detail
