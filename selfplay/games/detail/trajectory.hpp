#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "outback/engine/base/error.hpp"
#include "outback/engine/episode.hpp"
#include "outback/nn/features.hpp"
#include "outback/search/bot.hpp"
#include "outback/selfplay/games/detail/targets.hpp"
#include "outback/selfplay/games/game_data.hpp"

namespace outback::detail {

template <Game G>
void write_moves(const Episode<G>& episode, GameRecord& record) {
  const G& game = episode.game();
  record.game = game.spec();
  record.start = game.position_text(episode.rounds().front().origin);
  for (const auto& round : episode.rounds().subspan(1)) {
    record.deals.push_back(game.position_text(round.origin));
  }
  record.moves.reserve(episode.moves().size());
  episode.replay([&](std::size_t, const auto& state, auto move) {
    record.moves.push_back(game.move_text(state, move));
  });
}

// A network must answer both kinds of query, so its samples are of both.
template <Game G>
bool is_thorough(const G& game, const typename G::State& position) {
  return game.key(position) % 2 != 0;
}

// The order in which samples count moves, since a generator's own may change between releases.
template <Game G>
MoveList<G> moves_by_action(const G& game, const typename G::State& state) {
  MoveList<G> moves;
  game.legal_moves(state, moves);
  std::ranges::sort(moves, {}, [&](auto move) { return game.action(state, move); });
  return moves;
}
inline constexpr int first_counted_move = 2;  // in GameData::after

// An episode with what the searches found along the way, from which it makes training samples.
template <LearnableGame G>
class Trajectory {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  Trajectory(const G& game, const State& start) : episode(game, start) {}

  // A move that teaches nothing. Such moves come before any other.
  void play_unsampled(Move move) {
    episode.play(move);
    first_sampled_ply_ = episode.moves().size();
  }

  // How the position to move in was encoded as a search's root, so that its sample need not be
  // encoded again. The note about the move must have the same moves.
  void keep_encoding(const Query& root) {
    if (root.inputs == Query::Inputs::dense || !is_thorough(episode.game(), episode.state()))
      return;
    encoding_by_ply_.resize(episode.moves().size(), -1);
    encoding_by_ply_.push_back(encodings_.size());
    encodings_.add(root);
  }

  // About the move that is played next.
  void note(std::optional<Values> values, std::span<const Move> moves,
            std::span<const float> policy) {
    notes_.resize(episode.moves().size());
    notes_.push_back({values, moves_.size(), moves.size()});
    moves_.insert(moves_.end(), moves.begin(), moves.end());
    policy_.insert(policy_.end(), policy.begin(), policy.end());
  }

  // The last note came from a long search, which found these values after some of its moves.
  void note_long_search(std::vector<ValueAfter> values_after) {
    notes_.back().is_long = true;
    notes_.back().values_after = std::move(values_after);
  }

  // The same as note(), from a bot's candidates. The other legal moves get no weight.
  void note(std::optional<Values> values, const std::vector<Candidate<Move>>& candidates) {
    MoveList<G> moves;
    episode.game().legal_moves(episode.state(), moves);
    if (moves.size() == 1) return;
    std::vector<float> policy(moves.size());
    for (const auto& candidate : candidates) {
      policy[std::ranges::find(moves, candidate.move) - moves.begin()] = candidate.policy;
    }
    note(values, moves, policy);
  }

  // Where nothing is hidden, a sample is a position to move in. In a hidden game the search values
  // positions just after the searcher's own move, so values and policies need separate samples.
  GameData data(const TargetSettings& settings, std::uint64_t seed, Seats sampled,
                bool with_views) const {
    const G& game = episode.game();
    const std::vector<Values> returns = returns_by_ply(settings);
    const auto long_repeats = static_cast<float>(settings.long_weight - 1);
    GameData data;
    Rng rng(seed);
    Query query;
    episode.replay([&](std::size_t ply, const State& state, Move move) {
      const Seat seat = game.turn(state);
      if (ply < first_sampled_ply_ || !sampled[seat]) return;
      const auto add = [&](const State& position, int after, std::span<const Move> moves) {
        if (!moves.empty() && ply < encoding_by_ply_.size() && encoding_by_ply_[ply] >= 0) {
          data.samples.add(encodings_, encoding_by_ply_[ply], 1);
        } else {
          encode(game, position, seat, moves, query, is_thorough(game, position));
          data.samples.add(query);
        }
        data.plies.push_back(static_cast<std::int32_t>(ply));
        data.after.push_back(after);
        data.seats.push_back(seat);
        for (const Move each : moves) data.actions.push_back(game.action(position, each));
        if (with_views) data.views += game.position_text(as_seen_by(game, position, seat)) + '\n';
      };
      const auto add_after = [&](Move played, int after) {
        State next = state;
        game.play(next, played);
        add(next, after, {});
      };
      const auto set_scores = [&](const Values& values) {
        for (Team team = 0; team < game.teams(); ++team)
          data.samples.last_score_target()[team_slot(team, seat, game.teams())] =
              (values[team] + 1) / 2;
      };

      const Note& note = note_at(ply);
      const std::size_t count = rng.uniform() > settings.policy_share ? 0 : note.count;
      if (!HiddenGame<G> || count > 0) {
        add(state, 0, std::span(moves_).subspan(note.first, count));
        std::ranges::copy(std::span(policy_).subspan(note.first, count),
                          data.samples.last_policy_target().begin());
        if (note.is_long) data.samples.repeats.back() = long_repeats;
      }
      if constexpr (HiddenGame<G>) add_after(move, 1);
      set_scores(returns[ply]);

      if (note.values_after.empty()) return;
      const MoveList<G> counted = moves_by_action(game, state);
      for (const auto& [index, values] : note.values_after) {
        const Move other = moves_[note.first + index];
        const auto after =
            first_counted_move + (std::ranges::find(counted, other) - counted.begin());
        if (!std::in_range<std::uint8_t>(after)) continue;
        add_after(other, static_cast<int>(after));
        set_scores(values);
        data.samples.repeats.back() = long_repeats;
      }
    });
    return data;
  }

  // Each ply since the opening, as numbers: its move, then its note. Moves are counted in the order
  // of their actions.
  std::vector<float> save() const {
    std::vector<float> saved;
    const auto add = [&](auto... numbers) { (saved.push_back(static_cast<float>(numbers)), ...); };
    episode.replay([&](std::size_t ply, const State& state, Move played) {
      if (ply < first_sampled_ply_) return;
      const MoveList<G> counted = moves_by_action(episode.game(), state);
      const auto index_of = [&](Move move) {
        return std::ranges::find(counted, move) - counted.begin();
      };
      const Note& note = note_at(ply);
      add(index_of(played), note.values.has_value(), note.count, note.is_long,
          note.values_after.size());
      for (const float value : note.values.value_or(Values())) add(value);
      for (auto i = note.first; i < note.first + note.count; ++i)
        add(index_of(moves_[i]), policy_[i]);
      for (const auto& [index, values] : note.values_after)
        std::apply([&](auto... each) { add(index, each...); }, values);
    });
    return saved;
  }

  void restore(std::span<const float> saved, std::uint64_t deal_seed) {
    const auto take = [&] {
      if (saved.empty()) refuse("a game in it is cut short");
      return std::exchange(saved, saved.subspan(1))[0];
    };
    const auto take_below = [&](std::size_t end) {
      const float number = take();
      if (std::isnan(number) || number < 0 || number >= static_cast<float>(end))
        refuse("a game in it has an illegal move");
      return static_cast<int>(number);
    };
    const auto take_values = [&] {
      Values values;
      std::ranges::generate(values, take);
      return values;
    };
    while (!saved.empty()) {
      episode.deal_if_due(deal_seed);
      const MoveList<G> counted = moves_by_action(episode.game(), episode.state());
      const Move played = counted[take_below(counted.size())];
      const bool has_values = take() != 0;
      std::vector<Move> moves(take_below(counted.size() + 1));
      const bool is_long = take() != 0;
      std::vector<ValueAfter> values_after(take_below(moves.size() + 1));
      const Values values = take_values();
      std::vector<float> policy;
      for (Move& move : moves) {
        move = counted[take_below(counted.size())];
        policy.push_back(take());
      }
      for (ValueAfter& after : values_after) after = {take_below(moves.size()), take_values()};
      note(has_values ? std::optional(values) : std::nullopt, moves, policy);
      if (is_long) note_long_search(std::move(values_after));
      episode.play(played);
    }
  }

  Episode<G> episode;

 private:
  struct Note {
    std::optional<Values> values;
    std::size_t first = 0;  // into moves_ and policy_
    std::size_t count = 0;
    bool is_long = false;
    std::vector<ValueAfter> values_after{};
  };

  const Note& note_at(std::size_t ply) const {
    static const Note none{};
    return ply < notes_.size() ? notes_[ply] : none;
  }

  std::vector<Values> returns_by_ply(const TargetSettings& settings) const {
    const G& game = episode.game();
    std::vector<SearchedPly> plies;
    episode.replay([&](std::size_t ply, const State& state, Move) {
      plies.push_back({game.turn(state), note_at(ply).values});
      if (note_at(ply).is_long) plies.back().lambda = settings.long_lambda;
    });
    const Result result = is_over(game, episode.state()) ? game.result(episode.state()) : drawn;
    return (HiddenGame<G> ? lambda_returns_by_seat : lambda_returns)(
        plies, values_of(game, result), static_cast<float>(settings.lambda));
  }

  std::size_t first_sampled_ply_ = 0;
  std::vector<Note> notes_;  // by ply
  std::vector<Move> moves_;
  std::vector<float> policy_;
  Samples encodings_;
  std::vector<int> encoding_by_ply_;  // into those, or -1
};

// Calls visit(position, seat, moves) for each of the samples, from the episode that their record
// gives.
template <Game G, class Visit>
void for_each_sample(const Episode<G>& episode, const GameData& data, Visit visit) {
  const G& game = episode.game();
  int i = 0;
  episode.replay([&](std::size_t ply, const auto& state, auto played) {
    for (; i < data.samples.size() && std::cmp_equal(data.plies[i], ply); ++i) {
      auto position = state;
      if (const int other = data.after[i] - first_counted_move; other >= 0) {
        const MoveList<G> counted = moves_by_action(game, state);
        if (other >= counted.size())
          refuse("a sample follows a move that is not legal in its record");
        game.play(position, counted[other]);
      } else if (data.after[i] != 0) {
        game.play(position, played);
      }
      MoveList<G> legal;
      game.legal_moves(position, legal);
      std::vector<typename G::Move> moves;
      for (auto j = data.samples.move_offsets[i]; j < data.samples.move_offsets[i + 1]; ++j) {
        const auto* move = std::ranges::find(
            legal, data.actions[j], [&](auto each) { return game.action(position, each); });
        if (move == legal.end()) refuse("a sample lists a move that is not legal in its record");
        moves.push_back(*move);
      }
      visit(position, game.turn(state), std::span<const typename G::Move>(moves));
    }
  });
  if (i != data.samples.size()) refuse("its samples do not follow its records");
}

// Encodes each of the samples again.
template <LearnableGame G>
void rebuild_features(const Episode<G>& episode, GameData& data) {
  const G& game = episode.game();
  Samples rebuilt;
  Query query;
  for_each_sample(episode, data, [&](const auto& position, Seat seat, auto moves) {
    encode(game, position, seat, moves, query, is_thorough(game, position));
    rebuilt.add(query);
  });
  for (const SampleColumn& column : sample_columns) {
    if (column.is_target()) rebuilt.*column.values = std::move(data.samples.*column.values);
  }
  data.samples = std::move(rebuilt);
}

}  // namespace outback::detail
