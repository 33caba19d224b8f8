#pragma once

#include "outback/selfplay/arrays/detail/vector_env.hpp"
#include "outback/selfplay/games/detail/episode_adapter.hpp"

namespace outback::detail {

template <DenseGame G>
class DenseSamplesOf final : public DenseSamples {
 public:
  DenseSamplesOf(const Episode<G>& episode, const GameData& data) : game_(episode.game()) {
    // Self-play leaves a stand-off unfinished.
    const auto& last = episode.state();
    result = values_of(game_, is_over(game_, last) ? game_.result(last) : drawn);
    episode.replay(
        [&](std::size_t, const auto& before, auto move) { plies_.push_back({before, move}); });
    for_each_sample(episode, data, [&](const auto& position, Seat seat, auto moves) {
      const std::size_t index = samples_.size();
      samples_.push_back({position, seat, data.plies[index] + (data.after[index] != 0 ? 1 : 0)});
      for (const auto move : moves)
        actions.push_back(Encoder<G>::action_index(game_, position, move));
    });
  }

  void encode(int sample, int history, Query& query) const override {
    const auto& [position, seat, plies_before] = samples_[sample];
    query.viewer = seat;
    encode_dense(game_, position, seat, {}, query);
    encode_history<G>(game_, std::span(plies_).first(plies_before), history, query);
  }
  void observe(int sample, Seat seat, std::span<float> observation) const override {
    outback::observe(game_, samples_[sample].position, seat, observation);
  }
  int moves_left(int sample) const override {
    return static_cast<int>(plies_.size()) - samples_[sample].plies_before;
  }

 private:
  struct Sample {
    typename G::State position;
    Seat seat;
    int plies_before;
  };

  G game_;
  std::vector<Ply<G>> plies_;
  std::vector<Sample> samples_;
};

template <DenseGame G>
class ArrayGameOf final : public ArrayGame {
 public:
  explicit ArrayGameOf(const G& game) : game_(game), layout_(Encoder<G>::dense_layout(game)) {}

  const DenseLayout& layout() const override { return layout_; }

  Prelude prelude(const AnyEpisode& any) const override {
    const Episode<G>& episode = typed(any);
    Prelude prelude;
    if constexpr (CappedGame<G>) prelude.first = episode.rounds()[0].origin.plies_left;
    for (const auto& [before, move] : episode.earlier())
      prelude.second.emplace_back(game_.position_text(before), game_.move_text(before, move));
    return prelude;
  }

  std::unique_ptr<AnyEpisode> with_prelude(const AnyEpisode& episode,
                                           const Prelude& prelude) const override {
    const auto& [plies_left, plies] = prelude;
    auto start = typed(episode).rounds()[0].origin;
    if constexpr (CappedGame<G>) start.plies_left = plies_left.value_or(start.plies_left);
    std::vector<Ply<G>> earlier;
    for (const auto& [position, move] : plies) {
      const auto before = game_.parse_position(position);
      earlier.push_back({before, game_.parse_move(before, move)});
    }
    auto begun = std::make_unique<EpisodeOf<G>>(game_, start);
    begun->trajectory.episode = {game_, start, std::move(earlier)};
    return begun;
  }

  std::unique_ptr<AnyEpisode> copy(const AnyEpisode& episode) const override {
    return std::make_unique<EpisodeOf<G>>(dynamic_cast<const EpisodeOf<G>&>(episode));
  }

  std::unique_ptr<AnyEpisode> view(const AnyEpisode& any, Seat seat) const override {
    const Episode<G>& episode = typed(any);
    const auto& round = episode.rounds().back();
    auto seen = std::make_unique<EpisodeOf<G>>(game_, as_seen_by(game_, round.origin, seat));
    const auto moves = episode.moves().subspan(round.first_ply);
    if constexpr (HiddenGame<G>) {
      auto earlier = episode.recent(most_history + static_cast<int>(moves.size()), seat);
      earlier.resize(earlier.size() - moves.size());
      seen->trajectory.episode = {game_, typed(*seen).state(), std::move(earlier)};
    }
    for (const auto move : moves) seen->trajectory.episode.play(move);
    return seen;
  }

  std::unique_ptr<AnyEpisode> sample(const AnyEpisode& view,
                                     [[maybe_unused]] std::uint64_t seed) const override {
    if constexpr (HiddenGame<G>) {
      const auto& round = typed(view).rounds().back();
      typename G::Sampler sampler;
      sampler.observe(game_, round.origin, typed(view).moves().subspan(round.first_ply));
      Rng rng(seed);
      return std::make_unique<EpisodeOf<G>>(game_, sampler.sample(rng));
    } else {
      return copy(view);
    }
  }

  void observe(const AnyEpisode& episode, Seat seat, std::span<float> out) const override {
    const auto& state = typed(episode).state();
    if constexpr (HiddenGame<G>) {
      if (!game_.knows(state, seat)) refuse("this view hides seat {}'s hand", seat);
    }
    outback::observe(game_, state, seat, out);
  }

  std::vector<Action> actions(const AnyEpisode& episode) const override {
    const auto& state = typed(episode).state();
    std::vector<Action> listed;
    for (const auto move : legal_moves(episode))
      listed.push_back(
          {game_.move_text(state, move), Encoder<G>::action_index(game_, state, move)});
    return listed;
  }

  void encode(const AnyEpisode& episode, int history, Query& query) const override {
    outback::encode(game_, typed(episode).state(), episode.turn(), legal_moves(episode), query,
                    true);
    encode_history<G>(game_, typed(episode).recent(history), history, query);
  }

  std::string move_text(const AnyEpisode& episode, int index) const override {
    return game_.move_text(typed(episode).state(), legal_moves(episode)[index]);
  }

  std::unique_ptr<VectorEnv> vector_env(const VectorEnv::Options& options) const override {
    return std::make_unique<VectorEnvOf<G>>(game_, options);
  }

  void add_dense_samples(const AnyGame& game, GameData& data) const override {
    if (data.samples.size() == 0) return;
    const auto replayed = replay_whole(game, data.record);
    data.samples.dense = std::make_shared<DenseSamplesOf<G>>(typed(*replayed), data);
  }

 private:
  static const Episode<G>& typed(const AnyEpisode& episode) {
    return trajectory_of<G>(episode).episode;
  }

  MoveList<G> legal_moves(const AnyEpisode& episode) const {
    episode.require_decision();
    MoveList<G> moves;
    game_.legal_moves(typed(episode).state(), moves);
    return moves;
  }

  G game_;
  DenseLayout layout_;
};

}  // namespace outback::detail
