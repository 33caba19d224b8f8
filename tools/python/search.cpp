#include <mutex>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/selfplay/cluster/jobs.hpp"
#include "outback/selfplay/games/describe.hpp"
#include "outback/tools/python/players.hpp"

namespace outback::python {
namespace {

using Episodes = std::vector<const AnyEpisode*>;

// A bot from its text, with an instance for each seat.
class SeatedBot {
 public:
  SeatedBot(const Rules& rules, const std::string& text, const std::optional<PlainFile>& model)
      : rules_(rules),
        config_(parse_bot(
            *rules.any,
            {text, "cpu", model ? std::make_shared<TensorFile>(file_of(*model)) : nullptr})) {}

  std::optional<PlainFile> model() const {
    return config_.recipe.model ? std::optional(plain(*config_.recipe.model)) : std::nullopt;
  }
  std::string identity() const { return identity_of({&config_, 1}).stored(); }

  // Its choices follow from the game's seed and the number of the call, so a copy goes on alike.
  Analysis analyse(const AnyEpisode& given, std::uint64_t seed, std::int64_t call) {
    const auto episode = rules_.arrays->copy(given);
    Call work;
    Analysis analysis;
    work.run([&] {
      const std::scoped_lock lock(mutex_);
      const Seat seat = episode->turn();
      if (call == 0) seated_ = {};
      if (!bots_[seat]) bots_[seat] = rules_.any->bot(config_);
      // An outside engine has a stream of its own, and is told only when a game begins.
      if (!std::exchange(seated_[seat], true) || config_.kind != BotKind::ugi)
        bots_[seat]->new_game({seat, hash_of(seed, Stream::bot, seat, call) & most_bot_seed});
      Budget budget = config_.budget;
      budget.stop = &work.stop;
      analysis = bots_[seat]->analyse(*episode, budget);
    });
    return analysis;
  }

 private:
  Rules rules_;
  BotConfig config_;
  std::mutex mutex_;
  std::array<std::unique_ptr<AnyBot>, max_seats> bots_;
  std::array<bool, max_seats> seated_{};
};

cluster::Job search_job(const AnyGame& game, const BotConfig& config,
                        std::shared_ptr<AnyEpisode> episode, std::uint64_t seed, Analysis& result) {
  return {[&, seed, position = std::move(episode), bot = std::shared_ptr<AnyBot>()](
              Questions& questions) mutable -> std::optional<cluster::Delivery> {
    if (Deadline({.stop = config.budget.stop}).passed()) throw Interrupted();
    if (!bot) (bot = game.bot(config))->new_game({position->turn(), seed});
    if (!bot->think(*position, {}, questions)) return std::nullopt;
    result = bot->analyse(*position, config.budget);
    return cluster::Delivery();
  }};
}

std::vector<Analysis> search_all(const Rules& rules, const Episodes& given,
                                 const nb::object& evaluator, const nb::object& worlds,
                                 const std::string& bot_text, std::uint64_t seed) {
  // With fewer states, one batch of them all is better than several threads' parts.
  constexpr std::ptrdiff_t fewest_to_share = 512;
  const int threads =
      std::clamp<int>(std::ssize(given) / (fewest_to_share / 2), 1, available_threads());
  const bool is_alone = threads == 1;
  Call call;
  BotConfig bot = search_bot_from(rules, bot_text, evaluator, worlds, call,
                                  is_alone ? Asked::in_line : Asked::through_batcher);
  if (bot.search.threads > 1) refuse("search takes no threads: its batches are shared instead");
  bot.budget.stop = &call.stop;
  bot.budget.analyse = true;
  // Copies, since the evaluator, or another thread, could play on in the states themselves.
  std::vector<std::shared_ptr<AnyEpisode>> episodes;
  for (const AnyEpisode* each : given)
    episodes.emplace_back(rules.arrays->copy(*each))->require_decision();

  const Network::Traits& network = bot.network->traits;
  // A time is for all the states together.
  const auto at_once = bot.budget.ms || std::ssize(given) < fewest_to_share
                           ? std::ssize(given)
                           : std::min<std::ptrdiff_t>(std::ssize(given), 2L * network.batch);
  const InFlight in_flight{static_cast<int>((at_once + threads - 1) / threads),
                           network.batcher != nullptr};
  std::vector<Analysis> results(given.size());
  const auto search = [&] {
    std::size_t next = 0;
    cluster::run_jobs({threads, in_flight, Deadline({.stop = &call.stop})},
                      [&]() -> std::optional<cluster::Job> {
                        const std::size_t index = next++;
                        if (index >= results.size()) return std::nullopt;
                        return search_job(*rules.any, bot, std::move(episodes[index]),
                                          hash_of(seed, Stream::bot, index), results[index]);
                      });
    if (call.stop) throw Interrupted();
  };
  is_alone && !nb::isinstance<LoadedNetwork>(evaluator) ? call.run_here(search) : call.run(search);
  return results;
}

using PlainProof = std::optional<std::pair<int, int>>;

PlainProof plain_proof(const std::optional<Proven>& proven) {
  return proven ? PlainProof({static_cast<int>(proven->outcome), proven->plies}) : std::nullopt;
}

std::optional<Proven> proof_of(const PlainProof& plain) {
  if (!plain) return std::nullopt;
  return Proven{static_cast<decltype(Proven::outcome)>(plain->first), plain->second};
}

template <class T>
void bind_proof(nb::class_<T>& type) {
  type.def_prop_ro(
          "proven",
          [](const T& self) {
            return self.proven ? std::optional<std::string>(name_of(self.proven->outcome))
                               : std::nullopt;
          },
          "'win', 'draw' or 'loss' for the mover, if the search has proven it.")
      .def_prop_ro(
          "plies",
          [](const T& self) {
            return self.proven ? std::optional(self.proven->plies) : std::nullopt;
          },
          "Moves to the end of the game, if it is proven.");
}

void bind_results(nb::module_& module) {
  using Move = Candidate<std::string>;
  nb::class_<Move> candidate(module, "Candidate", "A move that a search considered.");
  candidate.def_ro("move", &Move::move)
      .def_ro("visits", &Move::visits)
      .def_ro("value", &Move::value, "To the mover, from -1 to 1. None if it was not tried.")
      .def_ro("prior", &Move::prior)
      .def_ro("policy", &Move::policy, "The prior as the search has improved it: a target.")
      .def_ro("line", &Move::line, "The play expected, from this move on.")
      .def("__repr__", [](const Move& self) {
        return formatted("Candidate(move='{}', visits={}, value={}, policy={:.3f})", self.move,
                         self.visits, self.value ? formatted("{:.3f}", *self.value) : "None",
                         self.policy);
      });
  bind_proof(candidate);
  using MoveState = std::tuple<std::string, std::int64_t, std::optional<float>, float, float,
                               std::vector<std::string>, PlainProof>;
  candidate
      .def("__getstate__",
           [](const Move& self) {
             return MoveState(self.move, self.visits, self.value, self.prior, self.policy,
                              self.line, plain_proof(self.proven));
           })
      .def("__setstate__", [](Move& self, const MoveState& state) {
        const auto& [move, visits, value, prior, policy, line, proof] = state;
        new (&self) Move{move, visits, value, prior, policy, line, proof_of(proof)};
      });

  nb::class_<Analysis> result(module, "Analysis", "What a search found in one position.");
  result.def_ro("move", &Analysis::move)
      .def_ro("value", &Analysis::value, "To the mover, from -1 to 1.")
      .def_ro("sims", &Analysis::sims)
      .def_prop_ro(
          "candidates", [](const Analysis& self) { return self.candidates.get(); },
          nb::rv_policy::move, "The move chosen, and then the others by their visits.")
      .def("__repr__", [](const Analysis& self) {
        return formatted("Analysis(move='{}', value={}, sims={})", self.move,
                         self.value ? formatted("{:.3f}", *self.value) : "None", self.sims);
      });
  bind_proof(result);
  using ResultState =
      std::tuple<std::string, std::optional<float>, std::int64_t, std::vector<Move>, PlainProof>;
  result
      .def("__getstate__",
           [](const Analysis& self) {
             return ResultState(self.move, self.value, self.sims, self.candidates.get(),
                                plain_proof(self.proven));
           })
      .def("__setstate__", [](Analysis& self, const ResultState& state) {
        const auto& [move, value, sims, candidates, proof] = state;
        new (&self) Analysis{move, value,
                             sims, Analysis::when_asked([all = candidates] { return all; }),
                             {},   proof_of(proof)};
      });
}

}  // namespace

void bind_search(nb::module_& module) {
  bind_results(module);
  module.def("search", search_all, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  nb::class_<SeatedBot>(module, "SeatedBot")
      .def(nb::init<const Rules&, const std::string&, const std::optional<PlainFile>&>(), nb::arg(),
           nb::arg(), nb::arg().none())
      .def("model", &SeatedBot::model)
      .def("identity", &SeatedBot::identity)
      .def("analyse", &SeatedBot::analyse);
}

}  // namespace outback::python
