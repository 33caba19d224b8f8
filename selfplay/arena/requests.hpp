#pragma once

// Matches and tournaments as a user asks for them. Bots are given by their texts.

#include "outback/engine/base/observer.hpp"
#include "outback/selfplay/arena/statistics.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"

namespace outback {

namespace cluster {
class Coordinator;
}  // namespace cluster

// What a match and a tournament share.
struct ContestRequest {
  // A whole number of groups, for any number of seats.
  static constexpr std::int64_t default_games = 120;

  std::optional<std::int64_t> games{};  // for each pairing
  std::uint64_t seed = 1;
  std::string opening = "random";  // or "none", or a file's path
  bool correct_luck = false;
  std::optional<std::filesystem::path> folder{};  // keeps the games, and is resumed
  std::filesystem::path log{};                    // for outside engines' transcripts
  BotOptions bots{};
  cluster::Coordinator* coordinator = nullptr;
};

struct MatchRequest {
  ContestRequest contest;
  std::string a;  // whose results are given
  std::string b;
  std::optional<Sprt> sprt{};  // then `games` is the most
};

struct TournamentRequest {
  ContestRequest contest;
  std::vector<std::string> bots{};
  std::optional<std::string> entrants_file{};
  std::optional<std::string> anchor{};     // an entrant's label
  std::optional<std::string> gauntlet{};   // likewise
  std::optional<std::string> crossplay{};  // a team, for every partnership to play
  std::optional<std::filesystem::path> csv{};
};

// These throw an InputError before any game for a request that is wrong. Another thread can set
// `stop`, and they then report on the games so far.
Report play_match(const AnyGame& game, const MatchRequest& request, std::atomic<bool>& stop,
                  Observer& observer);
Report play_tournament(const AnyGame& game, const TournamentRequest& request,
                       std::atomic<bool>& stop, Observer& observer);

}  // namespace outback
