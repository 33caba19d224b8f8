#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "outback/engine/episode.hpp"
#include "outback/engine/error.hpp"
#include "outback/nn/features.hpp"
#include "outback/search/bot.hpp"
#include "outback/selfplay/game_data.hpp"
#include "outback/selfplay/training/settings.hpp"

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
  return game.key(position) % 4 != 0;
}

// An episode with what the searches found along the way, from which it makes training samples.
template <LearnableGame G>
class Trajectory {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  Trajectory(const G& game, const State& start) : episode(game, start) {}

  // About the move that is played next.
  void note(std::optional<Values> values, std::span<const Move> moves,
            std::span<const float> policy) {
    notes_.resize(episode.moves().size());
    notes_.push_back({values, moves_.size(), moves.size()});
    moves_.insert(moves_.end(), moves.begin(), moves.end());
    policy_.insert(policy_.end(), policy.begin(), policy.end());
  }

  // The same from a bot's candidates. The other legal moves get no weight.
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
  GameData data(const TargetSettings& settings, std::uint64_t seed, bool with_views) const {
    const G& game = episode.game();
    const std::vector<Values> returns = lambda_returns(static_cast<float>(settings.lambda));
    GameData data;
    Rng rng(seed);
    Query query;
    episode.replay([&](std::size_t ply, const State& state, Move move) {
      const Seat seat = game.turn(state);
      const auto add = [&](const State& position, bool after, std::span<const Move> moves) {
        encode(game, position, seat, moves, query, is_thorough(game, position));
        data.samples.add(query);
        data.plies.push_back(static_cast<std::int32_t>(ply));
        data.after.push_back(after);
        data.seats.push_back(seat);
        for (const Move each : moves) data.actions.push_back(game.action(position, each));
        if (with_views) data.views += game.position_text(as_seen_by(game, position, seat)) + '\n';
      };

      Note note = note_at(ply);
      if (rng.uniform() > settings.policy_share) note.count = 0;
      if (!HiddenGame<G> || note.count > 0) {
        add(state, false, std::span(moves_).subspan(note.first, note.count));
        std::ranges::copy(std::span(policy_).subspan(note.first, note.count),
                          data.samples.last_policy_target().begin());
      }
      if constexpr (HiddenGame<G>) {
        State next = state;
        game.play(next, move);
        add(next, true, {});
      }
      for (Team team = 0; team < game.teams(); ++team) {
        data.samples.last_score_target()[team_slot(team, seat, game.teams())] =
            (returns[ply][team] + 1) / 2;
      }
    });
    return data;
  }

  Episode<G> episode;

 private:
  struct Note {
    std::optional<Values> values;
    std::size_t first = 0;  // into moves_ and policy_
    std::size_t count = 0;
  };

  Note note_at(std::size_t ply) const { return ply < notes_.size() ? notes_[ply] : Note(); }

  // TD(lambda) over the searches' values. In a hidden game each seat has its own chain, since
  // another seat's value would rest on cards that this one has not seen.
  std::vector<Values> lambda_returns(float lambda) const {
    const G& game = episode.game();
    std::vector<Seat> chain_of(episode.moves().size());
    if constexpr (HiddenGame<G>) {
      episode.replay(
          [&](std::size_t ply, const State& state, Move) { chain_of[ply] = game.turn(state); });
    }
    std::array<Values, max_seats> chains{};
    chains.fill(values_of(game, game.result(episode.state())));
    std::vector<Values> returns(chain_of.size());
    for (auto ply = returns.size(); ply-- > 0;) {
      Values& chain = chains[chain_of[ply]];
      const Values later = chain;
      if (const auto values = note_at(ply).values) {
        for (Seat seat = 0; seat < max_seats; ++seat) {
          chain[seat] = lambda * chain[seat] + (1 - lambda) * (*values)[seat];
        }
      }
      returns[ply] = HiddenGame<G> ? later : chain;
    }
    return returns;
  }

  std::vector<Note> notes_;  // by ply
  std::vector<Move> moves_;
  std::vector<float> policy_;
};

// Encodes each of the samples again, from the episode that its record gives.
template <LearnableGame G>
void rebuild_features(const Episode<G>& episode, GameData& data) {
  const G& game = episode.game();
  Samples rebuilt;
  Query query;
  episode.replay([&](std::size_t ply, const auto& state, auto played) {
    for (int i = rebuilt.size(); i < data.samples.size() && std::cmp_equal(data.plies[i], ply);
         ++i) {
      auto position = state;
      if (data.after[i] != 0) game.play(position, played);
      MoveList<G> legal;
      game.legal_moves(position, legal);
      std::vector<typename G::Move> moves;
      for (auto j = data.samples.move_offsets[i]; j < data.samples.move_offsets[i + 1]; ++j) {
        const auto* move = std::ranges::find(
            legal, data.actions[j], [&](auto each) { return game.action(position, each); });
        if (move == legal.end()) refuse("a sample lists a move that is not legal in its record");
        moves.push_back(*move);
      }
      encode(game, position, game.turn(state), moves, query, is_thorough(game, position));
      rebuilt.add(query);
    }
  });
  if (rebuilt.size() != data.samples.size()) refuse("its samples do not follow its records");
  rebuilt.score_targets = std::move(data.samples.score_targets);
  rebuilt.policy_targets = std::move(data.samples.policy_targets);
  data.samples = std::move(rebuilt);
}

}  // namespace outback::detail
