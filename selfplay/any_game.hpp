#pragma once

// A game with its type erased. Everything that need not be fast is written once, against these.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "outback/engine/perft.hpp"
#include "outback/nn/network.hpp"
#include "outback/search/bot.hpp"
#include "outback/selfplay/game_data.hpp"

namespace outback {

struct BotConfig;
struct TargetSettings;
struct TrainSettings;

// A game in progress. Bad text throws an InputError and changes nothing.
class AnyEpisode {
 public:
  struct LegalMove {
    std::string move;
    std::string result;
  };

  virtual ~AnyEpisode() = default;

  virtual std::string position() const = 0;
  virtual std::string picture() const = 0;
  virtual Seat turn() const = 0;
  virtual Result result() const = 0;
  virtual bool awaits_deal() const = 0;
  // Whether the position shows every hand.
  virtual bool is_complete() const = 0;
  virtual std::vector<LegalMove> legal_moves() const = 0;
  virtual std::vector<std::uint64_t> perft(int depth, const PerftProgress& progress) const = 0;

  virtual void play(std::string_view move) = 0;
  virtual void deal_if_due(std::uint64_t seed) = 0;
  virtual void accept_deal(std::string_view position) = 0;

  // Fills in the record's game, start, deals and moves.
  virtual void write_moves(GameRecord& record) const = 0;
  // The finished game's samples, with their views as text but no record. Bots must have played with
  // notes.
  virtual GameData data(const TargetSettings& settings, std::uint64_t seed) const = 0;
};

struct Analysis {
  std::string move;
  std::optional<float> value;  // to the mover
  std::int64_t sims = 0;
  std::vector<Candidate<std::string>> candidates;
};

// Thrown by a bot that loses the game other than on the board.
class Forfeit : public std::runtime_error {
 public:
  Forfeit(Ending how, const std::string& reason) : std::runtime_error(reason), ending(how) {}

  Ending ending;
};

// Episodes given to a bot must come from the AnyGame that made it.
class AnyBot {
 public:
  virtual ~AnyBot() = default;

  virtual void new_game(Seat seat, std::uint64_t seed) = 0;
  // Makes its move within its own budget, and returns the simulations used. With `notes`, the
  // episode keeps the search's findings as training targets.
  virtual std::int64_t play(AnyEpisode& episode, bool notes) = 0;
  // Throws an InputError if there is no move to make.
  virtual Analysis analyse(const AnyEpisode& episode, const Budget& budget) = 0;
};

// Plays training games against itself, pausing at each position for a network to answer.
class SelfPlayer {
 public:
  virtual ~SelfPlayer() = default;

  virtual void begin(std::int64_t number) = 0;
  // Takes the answer in `query`, if it had asked one, and puts the next question there. False
  // when the game is over.
  virtual bool advance(Query& query) = 0;
  virtual GameData finish() = 0;
};

// A seeded stream of work to time. Unit n always does the same, and `signature` hashes its outcome.
struct Work {
  std::int64_t count = 0;
  std::uint64_t signature = 0;
};
using Workload = std::function<Work(std::uint64_t unit)>;

enum class Engine : std::uint8_t { playouts, plies, movegen, features, evals, sims, net_sims };

class AnyGame {
 public:
  struct Facts {
    std::string name;
    std::string spec;
    int seats;
    int teams;
    bool hidden;
    bool has_formula;
    Signature signature;
    std::string_view training_defaults;
  };

  virtual ~AnyGame() = default;

  virtual const Facts& facts() const = 0;

  // `startpos` starts a new game, dealt from `seed`.
  virtual std::unique_ptr<AnyEpisode> episode(std::string_view position,
                                              std::uint64_t seed) const = 0;
  virtual std::unique_ptr<AnyEpisode> opening(std::uint64_t seed) const = 0;

  virtual std::unique_ptr<AnyBot> bot(const BotConfig& config) const = 0;

  // The settings and the openings must outlive the player.
  virtual std::unique_ptr<SelfPlayer> self_player(const TrainSettings& settings,
                                                  std::span<const std::string> openings) const = 0;
  // Makes the samples' features and head starts again from the record, and keeps their targets.
  virtual void rebuild_features(GameData& data) const = 0;

  // For one thread.
  virtual Workload workload(Engine part, std::shared_ptr<const Network> network,
                            std::uint64_t seed) const = 0;
};

// A game as the program lists it.
struct GameEntry {
  std::string_view name;
  std::string_view summary;
  std::span<const Key> keys;
  // `position` may settle options that the spec leaves open.
  std::shared_ptr<const AnyGame> (*make)(Spec spec, std::string_view position);
};

// Throws an InputError that lists what is valid.
std::shared_ptr<const AnyGame> make_game(std::span<const GameEntry> games, std::string_view text,
                                         std::string_view position = {});

// Plays the record's first `plies` moves, with its deals, and calls `visit` at each position.
std::unique_ptr<AnyEpisode> replay(const AnyGame& game, const GameRecord& record, std::size_t plies,
                                   const std::function<void(const AnyEpisode&)>& visit = {});

}  // namespace outback
