#pragma once

// A game with its type erased. Everything that need not be fast is written once, against these.

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "outback/engine/base/parallel_for.hpp"
#include "outback/engine/perft.hpp"
#include "outback/engine/story.hpp"
#include "outback/nn/inference/questions.hpp"
#include "outback/search/bot.hpp"
#include "outback/search/plan/limits.hpp"
#include "outback/selfplay/games/bot_entry.hpp"
#include "outback/selfplay/games/game_data.hpp"

namespace outback {

struct BotConfig;
struct SelfPlayContext;

// What a deal is played out with, to see what it was worth.
struct DealJudges {
  // A network that plays a seat alone, as nearly as it can like the bot that sat there.
  struct StandIn {
    const Network* network = nullptr;
    bool is_exact = false;
  };

  const Network* value = nullptr;  // for the end of the deal
  std::array<StandIn, max_seats> seats{};
};

// How an episode's position and moves are shown to people. Bad text throws an InputError.
class AnyDisplay {
 public:
  virtual ~AnyDisplay() = default;

  virtual std::string picture(Ink ink) const = 0;
  // Empty unless this is a ShownGame, like the paths of its moves.
  virtual std::optional<Scene> scene() const = 0;
  virtual std::vector<Gesture> gestures() const = 0;
  virtual std::vector<Path> paths(std::string_view move) const = 0;
  // In words that call the listener "you".
  virtual Story story(std::string_view move, std::optional<Seat> listener) const = 0;
  // What the seat to move can work out about the other hands.
  virtual std::vector<Holding> holdings() const = 0;
};

// A game in progress. Bad text throws an InputError and changes nothing.
class AnyEpisode {
 public:
  struct LegalMove {
    std::string move;
    std::string result;
  };

  // All that the seat to move has seen, in the one spelling that each move has.
  struct Seen {
    std::string origin;  // the game's first position, or the one after the last deal
    std::vector<std::string> moves;
    std::string now;
  };

  virtual ~AnyEpisode() = default;

  virtual const AnyDisplay& display() const = 0;
  virtual std::string position() const = 0;
  virtual Seat turn() const = 0;
  virtual Result result() const = 0;
  // Whether every seat keeps repeating boards. Self-play ends such a game as a draw.
  virtual bool is_stand_off() const = 0;
  virtual bool awaits_deal() const = 0;
  // Whether the position shows every hand.
  virtual bool is_complete() const = 0;
  virtual std::vector<LegalMove> legal_moves() const = 0;
  virtual std::vector<std::uint64_t> perft(int depth, const PerftProgress& progress) const = 0;

  // A new episode from this position: all of it, or as much as `viewer` sees.
  virtual std::unique_ptr<AnyEpisode> snapshot(std::optional<Seat> viewer) const = 0;
  virtual Seen seen() const = 0;
  // Throws an InputError that says why, unless the seat to move has a move and its hand in view.
  virtual void require_decision() const = 0;
  // A legal move as legal_moves() writes it.
  virtual std::string spelling(std::string_view move) const = 0;

  virtual void play(std::string_view move) = 0;
  // Also notes the move as the policy to learn there.
  virtual void play_as_target(std::string_view move) = 0;
  virtual void deal_if_due(std::uint64_t seed) = 0;
  virtual void accept_deal(std::string_view position) = 0;

  // Fills in the record's game, start, deals and moves.
  virtual void write_moves(GameRecord& record) const = 0;
  // The finished game's samples, from these seats' moves, with no record. Their bots must have
  // played with notes. A game that was ended early counts as drawn.
  virtual GameData data(const TargetSettings& settings, std::uint64_t seed, Seats sampled,
                        bool with_views) const = 0;
  // The moves since the opening, with their notes. An episode at the same opening can restore them.
  virtual std::vector<float> save_progress() const = 0;
  virtual void restore_progress(std::span<const float> progress, std::uint64_t deal_seed) = 0;
  // The points that the deals so far have been worth to each seat.
  virtual std::vector<double> luck(const DealJudges& judges, std::uint64_t seed) const = 0;
};

struct Analysis {
  using Candidates = std::vector<Candidate<std::string>>;
  // Spelling every move can take longer than a short search, so that waits for the first get().
  using LazyCandidates = std::shared_future<Candidates>;
  static LazyCandidates when_asked(std::function<Candidates()> spell) {
    return std::async(std::launch::deferred, std::move(spell));
  }
  // For a bot that gives no reasons.
  static Analysis of_move(const std::string& move, std::int64_t sims);

  std::string move;
  std::optional<float> value;  // to the mover
  std::int64_t sims = 0;
  LazyCandidates candidates;
  std::optional<Values> values{};  // to every seat
  std::optional<Proven> proven{};
};

// How the mover can finish, if the others stand still.
struct RacePlan {
  std::vector<std::string> moves;
  std::vector<std::string> positions;  // before each move, and after the last
  bool optimal = false;                // it is proven that no plan is shorter
};

// Thrown by a bot that loses the game other than on the board.
class Forfeit : public std::runtime_error {
 public:
  Forfeit(Ending how, const std::string& reason) : std::runtime_error(reason), ending(how) {}

  Ending ending;
};

// A clock, in milliseconds.
struct TimeLeft {
  double ms;
  double increment;
};
using Clocks = std::array<std::optional<TimeLeft>, max_seats>;

// Any outside program can read a seed up to this, and it is too short to give away the deals' seed.
inline constexpr std::uint64_t most_bot_seed = (std::uint64_t{1} << 31) - 1;

// Episodes given to a bot must come from the AnyGame that made it.
class AnyBot {
 public:
  struct Seating {
    Seat seat;
    std::uint64_t seed;
    std::filesystem::path transcript{};  // where an outside program's is kept, if anywhere
  };

  struct Turn {
    bool notes = false;  // the episode keeps the search's findings as training targets
    Clocks clocks{};
    const std::atomic<bool>* stop = nullptr;  // cuts a search short
  };

  virtual ~AnyBot() = default;

  virtual void new_game(const Seating& seating) = 0;
  virtual std::optional<TimeLeft> clock() const { return std::nullopt; }
  // Does the search for the next play() or analyse(). False if it must be called again, once any
  // questions that it has added are answered. It is optional: without it, those two search.
  virtual bool think(AnyEpisode& /*episode*/, const Turn& /*turn*/, Questions& /*questions*/) {
    return true;
  }
  // Makes its move within its own budget, and returns the simulations used.
  virtual std::int64_t play(AnyEpisode& episode, const Turn& turn) = 0;
  // Throws an InputError if there is no move to make.
  virtual Analysis analyse(const AnyEpisode& episode, const Budget& budget) = 0;
};

// A seeded stream of work to time. Unit n always does the same, and `signature` hashes its outcome.
struct Work {
  std::int64_t count = 0;
  std::uint64_t signature = 0;
};
using Workload = std::function<Work(std::uint64_t unit)>;

enum class Engine : std::uint8_t {
  playouts,
  plies,
  movegen,
  features,
  evals,
  sims,
  net_sims,
  solver,
  plans
};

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
    std::span<const BotEntry> own_bots;
    SearchSettings sparse_search{};  // how `net` searches with a sparse network
    Cast cast{};
    bool has_move_cap = false;  // then every draw is a game that was cut short
    bool can_plan = false;

    bool can_solve() const { return seats == 2 && !hidden; }
  };

  virtual ~AnyGame() = default;

  virtual const Facts& facts() const = 0;

  // The same game under other options, as a game's whole text. Throws an InputError.
  virtual std::shared_ptr<const AnyGame> under_rules(std::string_view text) const = 0;

  // `startpos` starts a new game, dealt from `seed`.
  virtual std::unique_ptr<AnyEpisode> episode(std::string_view position,
                                              std::uint64_t seed) const = 0;
  virtual std::unique_ptr<AnyEpisode> opening(std::uint64_t seed) const = 0;

  virtual std::unique_ptr<AnyBot> bot(const BotConfig& config) const = 0;

  // Callers use plan_race(), which checks the game and the position, and makes the threads.
  virtual RacePlan plan(const AnyEpisode& episode, const PlanLimits& limits,
                        const ParallelFor& parallel) const = 0;

  // A tree bot that notes its findings as targets. It plays by whatever `network` then points to.
  // The references must outlive it.
  virtual std::unique_ptr<AnyBot> self_play_bot(
      const BotConfig& config, SelfPlayContext& context,
      const std::shared_ptr<const Network>& network) const = 0;
  // Where a self-play game begins: at the start, or else at `listed` or a random opening, and then
  // after some random moves.
  virtual std::unique_ptr<AnyEpisode> self_play_opening(SelfPlayContext& context,
                                                        std::string_view listed) const = 0;
  // Makes the samples' features and head starts again from the record, and keeps their targets.
  virtual void rebuild_features(GameData& data) const = 0;

  // For one thread.
  virtual Workload workload(Engine part, const std::shared_ptr<const Network>& network,
                            std::uint64_t seed) const = 0;
};

// A game as the program lists it.
struct GameEntry {
  std::string_view name;
  std::string_view summary;
  std::span<const Key> keys;
  // `position` may settle options that the spec leaves open.
  std::shared_ptr<const AnyGame> (*make)(Spec spec, std::string_view position);
  std::span<const BotEntry> own_bots;
};

// Throws an InputError that lists what is valid.
std::shared_ptr<const AnyGame> make_game(std::span<const GameEntry> games, std::string_view text,
                                         std::string_view position = {});

// Plays the record's first `plies` moves, with its deals, and calls `visit` at each position.
std::unique_ptr<AnyEpisode> replay(const AnyGame& game, const GameRecord& record, std::size_t plies,
                                   const std::function<void(const AnyEpisode&)>& visit = {});
// All of it, under its own rules, which may not be `game`'s.
std::unique_ptr<AnyEpisode> replay_whole(const AnyGame& game, const GameRecord& record);
// A recorded game's samples: each move is a policy target, and the result every value's. A game
// that was forfeited has none.
GameData data_of_record(const AnyGame& game, GameRecord record, const TargetSettings& settings);

}  // namespace outback
