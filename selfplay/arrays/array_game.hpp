#pragma once

// A game as arrays, for environments and for networks that are not Outback's own. Like AnyGame, it
// has its type erased. Episodes given to it must come from an AnyGame with the same rules.

#include "outback/nn/dense.hpp"
#include "outback/selfplay/bots/bots.hpp"

namespace outback {

// Many games, each of which makes one move in a step. One thread at a time may use it.
class VectorEnv {
 public:
  struct Options {
    int size = 1;
    int threads = 1;
    bool random_openings = false;
    int history = 0;
  };

  // Where a step's results go. Each has a row for each game.
  struct Output {
    float* observations;
    bool* masks;
    std::int32_t* seats;
    float* rewards;  // by seat: the values of a game that has just ended, and otherwise zero
    bool* done;
    float* history;
    float* global_states;  // null if they are not wanted
  };

  // One game as it stands, in a form that any build can read.
  struct SavedGame {
    std::string position;
    std::optional<int> plies_left;
    std::uint64_t chance = 0;  // the state of its random stream
    std::vector<std::string> past{};
  };

  virtual ~VectorEnv() = default;

  // Each game's chances depend on the seed and its own place alone.
  virtual void seed(std::uint64_t seed) = 0;
  virtual void reset(const Output& output) = 0;
  // From these positions, each of which has a move to make and every hand in view.
  virtual void reset(std::span<const AnyEpisode* const> episodes, const Output& output) = 0;
  // A game that ends starts again. Throws an InputError, and plays none, if any action is illegal.
  virtual void step(std::span<const std::int64_t> actions, const Output& output) = 0;
  // The last position of a game that the last step ended, as the seat to move in it saw it.
  virtual Seat observe_end(int index, std::span<float> observation) const = 0;

  // Before the first reset, a game has no position.
  virtual SavedGame save(int index) const = 0;
  virtual void restore(std::span<const SavedGame> games, const Output& output) = 0;
};

class ArrayGame {
 public:
  struct Action {
    std::string move;
    int index;
  };

  virtual ~ArrayGame() = default;

  virtual const DenseLayout& layout() const = 0;

  // What the text of an episode's first position leaves out: the plies left before any cap, and for
  // a view, the positions and moves before the last deal.
  using Prelude = std::pair<std::optional<int>, std::vector<std::pair<std::string, std::string>>>;
  virtual Prelude prelude(const AnyEpisode& episode) const = 0;
  // A new episode from that one's first position.
  virtual std::unique_ptr<AnyEpisode> with_prelude(const AnyEpisode& episode,
                                                   const Prelude& prelude) const = 0;

  virtual std::unique_ptr<AnyEpisode> copy(const AnyEpisode& episode) const = 0;
  // All that a seat has seen since the last deal, as an episode that holds nothing else.
  virtual std::unique_ptr<AnyEpisode> view(const AnyEpisode& episode, Seat seat) const = 0;
  // The view with hidden hands that fit it, each such deal being as likely as any other.
  virtual std::unique_ptr<AnyEpisode> sample(const AnyEpisode& view, std::uint64_t seed) const = 0;
  virtual void observe(const AnyEpisode& episode, Seat seat, std::span<float> out) const = 0;

  // These throw an InputError unless there is a move to make.
  virtual std::vector<Action> actions(const AnyEpisode& episode) const = 0;
  // As a search's root, with every legal move.
  virtual void encode(const AnyEpisode& episode, int history, Query& query) const = 0;
  // The move with this place among those that encode() lists.
  virtual std::string move_text(const AnyEpisode& episode, int index) const = 0;

  virtual std::unique_ptr<VectorEnv> vector_env(const VectorEnv::Options& options) const = 0;
  // Sets the samples' `dense`, from the game's record.
  virtual void add_dense_samples(const AnyGame& game, GameData& data) const = 0;
};

}  // namespace outback
