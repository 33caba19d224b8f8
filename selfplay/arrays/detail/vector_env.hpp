#pragma once

#include <algorithm>
#include <cstring>

#include <unistd.h>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/worker_pool.hpp"
#include "outback/selfplay/arrays/array_game.hpp"
#include "outback/selfplay/games/detail/episode_adapter.hpp"

namespace outback::detail {

template <DenseGame G>
class VectorEnvOf final : public VectorEnv {
 public:
  VectorEnvOf(const G& game, const Options& options)
      : game_(game),
        options_(options),
        observation_size_(Encoder<G>::dense_layout(game).observation_size()),
        actions_(Encoder<G>::dense_layout(game).actions),
        states_(options.size),
        ends_(options.size),
        pasts_(options.history > 0 ? options.size : 0),
        legal_(options.size * actions_),
        moves_(options.size * actions_) {}
  VectorEnvOf(const VectorEnvOf&) = delete;
  VectorEnvOf& operator=(const VectorEnvOf&) = delete;
  ~VectorEnvOf() override { abandon_pool_if_forked(); }

  void seed(std::uint64_t seed) override {
    rngs_.clear();
    for (int index = 0; index < options_.size; ++index)
      rngs_.emplace_back(hash_of(seed, Stream::deal, index));
  }

  void reset(const Output& output) override {
    for_each_game(output, [&](std::size_t index) { start(index); });
    started_ = true;
  }

  void reset(std::span<const AnyEpisode* const> episodes, const Output& output) override {
    for_each_game(output, [&](std::size_t index) {
      const Episode<G>& episode = trajectory_of<G>(*episodes[index]).episode;
      states_[index] = episode.state();
      if (options_.history == 0) return;
      pasts_[index].clear();
      for (const Ply<G>& ply : episode.recent(options_.history))
        pasts_[index].push_back(ply.before);
    });
    started_ = true;
  }

  void step(std::span<const std::int64_t> actions, const Output& output) override {
    if (!started_) refuse("call reset() before the first step");
    for (std::size_t index = 0; index < actions.size(); ++index) {
      const auto action = static_cast<std::uint64_t>(actions[index]);
      if (action < actions_ && legal_[index * actions_ + action] != 0) continue;
      refuse(
          "actions[{}] is {}, which is not legal in that game: see action_mask. No game has moved",
          index, actions[index]);
    }
    for_each_game(output, [&](std::size_t index) {
      auto& state = states_[index];
      if (options_.history > 0) {
        auto& past = pasts_[index];
        if (std::ssize(past) == options_.history) past.erase(past.begin());
        past.push_back(state);
      }
      game_.play(state, moves_[index * actions_ + actions[index]]);
      if (is_over(game_, state)) {
        const Values values = values_of(game_, game_.result(state));
        std::copy_n(values.begin(), game_.seats(), output.rewards + index * game_.seats());
        output.done[index] = true;
        ends_[index] = state;
        start(index);
      } else if constexpr (HiddenGame<G>) {
        if (game_.awaits_deal(state)) game_.deal(state, rngs_[index]);
      }
    });
  }

  Seat observe_end(int index, std::span<float> observation) const override {
    const Seat seat = game_.turn(ends_[index]);
    outback::observe(game_, ends_[index], seat, observation);
    return seat;
  }

  SavedGame save(int index) const override {
    SavedGame saved{.position = {}, .plies_left = {}, .chance = rngs_.at(index).state()};
    if (started_) saved.position = game_.position_text(states_[index]);
    if constexpr (CappedGame<G>) saved.plies_left = states_[index].plies_left;
    if (options_.history == 0) return saved;
    for (const auto& state : pasts_[index]) saved.past.push_back(game_.position_text(state));
    return saved;
  }

  void restore(std::span<const SavedGame> games, const Output& output) override {
    rngs_.clear();
    for (const SavedGame& game : games) rngs_.emplace_back(game.chance);
    started_ = !games[0].position.empty();
    if (!started_) return;
    for_each_game(output, [&](std::size_t index) {
      states_[index] = game_.parse_position(games[index].position);
      if constexpr (CappedGame<G>) states_[index].plies_left = games[index].plies_left.value_or(1);
      for (const std::string& text : games[index].past)
        pasts_.at(index).push_back(game_.parse_position(text));
    });
  }

 private:
  // A forked child has none of the pool's threads, so it can neither use them nor wait for them.
  void abandon_pool_if_forked() {
    if (std::exchange(process_, ::getpid()) != ::getpid()) std::ignore = pool_.release();
  }

  WorkerPool& pool() {
    abandon_pool_if_forked();
    if (!pool_) (pool_ = std::make_unique<WorkerPool>(options_.threads))->start();
    return *pool_;
  }

  void start(std::size_t index) {
    if (options_.history > 0) pasts_[index].clear();
    states_[index] =
        options_.random_openings ? game_.opening(rngs_[index]) : game_.start(rngs_[index]);
  }

  // Changes each game, and then reports it.
  template <class Change>
  void for_each_game(const Output& output, Change change) {
    const std::size_t size = states_.size();
    const std::size_t parts =
        std::clamp<std::size_t>(size / 64, 1, std::size_t{4} * options_.threads);
    pool().parallel_for(static_cast<int>(parts), [&](int part) {
      const std::size_t first = size * part / parts;
      const std::size_t count = size * (part + 1) / parts - first;
      std::fill_n(output.rewards + first * game_.seats(), count * game_.seats(), 0.0F);
      std::fill_n(output.done + first, count, false);
      std::fill_n(&legal_[first * actions_], count * actions_, 0);
      for (std::size_t index = first; index < first + count; ++index) {
        change(index);
        report(index, output);
      }
      std::memcpy(output.masks + first * actions_, &legal_[first * actions_], count * actions_);
    });
  }

  void report(std::size_t index, const Output& output) {
    const auto& state = states_[index];
    const Seat seat = output.seats[index] = game_.turn(state);
    const auto frame = [&](float* frames, std::size_t number) {
      return std::span(frames + number * observation_size_, observation_size_);
    };
    outback::observe(game_, state, seat, frame(output.observations, index));
    for (int back = 1; back <= options_.history; ++back) {
      const auto into = frame(output.history, (index + 1) * options_.history - back);
      if (back > std::ssize(pasts_[index])) {
        std::ranges::fill(into, 0.0F);
      } else {
        outback::observe(game_, pasts_[index].end()[-back], seat, into);
      }
    }
    for (int place = 0; output.global_states != nullptr && place < game_.seats(); ++place) {
      outback::observe(game_, state, (seat + place) % game_.seats(),
                       frame(output.global_states, index * game_.seats() + place));
    }
    std::uint8_t* const legal = &legal_[index * actions_];
    typename G::Move* const by_action = &moves_[index * actions_];
    MoveList<G> moves;
    game_.legal_moves(state, moves);
    for (const auto move : moves) {
      const int action = Encoder<G>::action_index(game_, state, move);
      legal[action] = 1;
      by_action[action] = move;
    }
  }

  G game_;
  Options options_;
  std::size_t observation_size_;
  std::size_t actions_;
  bool started_ = false;
  std::vector<typename G::State> states_;
  std::vector<typename G::State> ends_;                // of each one's last game
  std::vector<std::vector<typename G::State>> pasts_;  // the latest last
  std::vector<Rng> rngs_;
  // For each game, by action.
  std::vector<std::uint8_t> legal_;
  std::vector<typename G::Move> moves_;
  std::unique_ptr<WorkerPool> pool_;
  pid_t process_ = ::getpid();
};

}  // namespace outback::detail
