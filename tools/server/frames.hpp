#pragma once

// What the page draws on a board, as JSON. tools/page/answers.ts has the same shapes as types.

#include "outback/engine/base/json.hpp"
#include "outback/selfplay/bots/bots.hpp"
#include "outback/selfplay/games/race_plan.hpp"

namespace outback::server {

// The most moves in a game that is replayed, or that lead to a position.
inline constexpr std::size_t most_plies = 10'000;

Json game_json(const AnyGame& game);
Json frame_json(const AnyGame& game, const AnyEpisode& episode);
Json move_json(Seat seat, std::string_view move, std::span<const Path> paths, const Story& story);
// For the seat to move, in words that call the listener "you".
Json move_json(const AnyEpisode& before, std::string_view move, std::optional<Seat> listener);
// None where the seat to move has no move, or its hand is hidden.
Json gestures_json(const AnyEpisode& episode);

// The leading candidates, each with its line as moves to draw, told to the seat to move. The move
// that was `played` is among them, however low it ranks.
Json drawn_analysis(const AnyEpisode& episode, const Analysis& analysis, double seconds,
                    const std::string& played = {});

// Every position of a plan, and the moves between them.
Json drawn_plan(const AnyGame& game, const RacePlan& plan);

// Every position of a recorded game, and the moves between them.
Json replay_json(const AnyGame& game, const GameRecord& record);
// The house bot's value of each of those positions, and what each move lost against its own choice.
Json review_json(const AnyGame& game, const GameRecord& record, const std::atomic<bool>& stop);

}  // namespace outback::server
