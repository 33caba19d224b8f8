#include "outback/tools/python/players.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/tools/python/array.hpp"
#include "outback/tools/python/batches.hpp"

namespace outback::python {
namespace {

Network::Traits traits_of(const nb::object& evaluator, Call& call, Asked asked) {
  const DenseInputs inputs = inputs_from(evaluator.attr("inputs"));
  const bool is_in_line =
      asked == Asked::in_line || nb::cast<bool>(evaluator.attr("on_every_thread"));
  return {inputs.encoding(),
          nb::cast<std::optional<int>>(evaluator.attr("batch")).value_or(accelerator_batch),
          is_in_line ? nullptr : &call.batcher, inputs.history};
}

class PythonNetwork final : public Network {
 public:
  PythonNetwork(Rules rules, nb::object evaluator, Call& call, Asked asked)
      : Network(traits_of(evaluator, call, asked)),
        rules_(std::move(rules)),
        inputs_(inputs_from(evaluator.attr("inputs"))),
        evaluator_(share(std::move(evaluator))),
        call_(call) {}

  void evaluate(std::span<Question* const> questions) const override {
    if (call_.has_failed()) throw Interrupted();
    call_.call_back([&] {
      const auto answer = nb::cast<std::pair<Given<float>, Given<float>>>(
          (*evaluator_)(arrays_of(rules_, questions, inputs_)));
      const WithoutGil no_gil;
      in_context("the evaluator's answer", [&] {
        take_dense_answers(questions, span_of(answer.first), span_of(answer.second),
                           std::ranges::count(inputs_.names, "legal") > 0);
      });
    });
  }

 private:
  Rules rules_;
  DenseInputs inputs_;
  SharedObject evaluator_;
  Call& call_;
};

class PythonBot final : public AnyBot {
 public:
  PythonBot(Rules rules, SharedObject seat, Call& call)
      : rules_(std::move(rules)), seat_(std::move(seat)), call_(call) {}

  void new_game(const Seating& seating) override {
    call_.call_back([&] { choose_ = share((*seat_)(seating.seed)); });
  }

  std::int64_t play(AnyEpisode& episode, const Turn& /*turn*/) override {
    episode.play(choose(episode));
    return 0;
  }

  Analysis analyse(const AnyEpisode& episode, const Budget& /*budget*/) override {
    episode.require_decision();
    return Analysis::of_move(choose(episode), 0);
  }

 private:
  std::string choose(const AnyEpisode& episode) const {
    auto view = rules_.arrays->view(episode, episode.turn());
    return call_.call_back([&] { return nb::cast<std::string>((*choose_)(std::move(view))); });
  }

  Rules rules_;
  SharedObject seat_;
  SharedObject choose_;
  Call& call_;
};

// Plays the move with its network's highest logit, from a batch that it shares with other games.
class PolicyBot final : public AnyBot {
 public:
  PolicyBot(Rules rules, std::shared_ptr<const Network> network)
      : rules_(std::move(rules)), network_(std::move(network)) {
    question_.query.inputs = network_->traits.inputs;
  }

  void new_game(const Seating& /*seating*/) override { has_asked_ = false; }

  bool think(AnyEpisode& episode, const Turn& /*turn*/, Questions& questions) override {
    if (has_asked_) return true;
    ask(episode, questions);
    return false;
  }

  std::int64_t play(AnyEpisode& episode, const Turn& /*turn*/) override {
    episode.play(choose(episode));
    return 0;
  }

  Analysis analyse(const AnyEpisode& episode, const Budget& /*budget*/) override {
    return Analysis::of_move(choose(episode), 0);
  }

 private:
  void ask(const AnyEpisode& episode, Questions& questions) {
    rules_.arrays->encode(episode, network_->traits.history, question_.query);
    questions.add(*network_, question_);
    has_asked_ = true;
  }

  std::string choose(const AnyEpisode& episode) {
    if (!has_asked_) {
      Questions alone;
      ask(episode, alone);
      alone.submit();
      alone.wait();
    }
    has_asked_ = false;
    const std::vector<float>& logits = question_.answer.logits;
    return rules_.arrays->move_text(
        episode, static_cast<int>(std::ranges::max_element(logits) - logits.begin()));
  }

  Rules rules_;
  std::shared_ptr<const Network> network_;
  Question question_;
  bool has_asked_ = false;
};

BotConfig config_of(const Rules& rules, const nb::object& bot, Call& call, Asked asked) {
  BotConfig config{.kind = BotKind::own};
  const nb::object evaluator = bot.attr("evaluator");
  if (const auto search = nb::cast<std::string>(bot.attr("search")); !search.empty()) {
    config = search_bot_from(rules, search, evaluator, bot.attr("worlds"), call, asked);
  } else if (!evaluator.is_none()) {
    config.network = network_from(rules, evaluator, call, asked);
    config.make = [rules, network = config.network] {
      return std::make_unique<PolicyBot>(rules, network);
    };
  } else {
    config.make = [rules, seat = share(bot.attr("seat")), &call] {
      return std::make_unique<PythonBot>(rules, seat, call);
    };
  }
  config.label = nb::cast<std::string>(bot.attr("label"));
  const nb::object identity = bot.attr("identity");
  config.identity = {nb::cast<std::string>(identity.attr("text"))};
  for (const auto& path : nb::cast<std::vector<std::string>>(identity.attr("files")))
    config.identity.add_file(path);
  if (const auto doubt = nb::cast<std::string>(identity.attr("doubt")); !doubt.empty())
    config.identity.parts.emplace(Identity::doubt, doubt);
  return config;
}

}  // namespace

std::shared_ptr<const Network> network_from(const Rules& rules, nb::object evaluator, Call& call,
                                            Asked asked) {
  if (nb::isinstance<LoadedNetwork>(evaluator)) return nb::cast<LoadedNetwork&>(evaluator).network;
  return std::make_shared<PythonNetwork>(rules, std::move(evaluator), call, asked);
}

BotConfig search_bot_from(const Rules& rules, const std::string& text, const nb::object& evaluator,
                          const nb::object& worlds, Call& call, Asked asked) {
  const Model* model = nb::isinstance<LoadedNetwork>(evaluator)
                           ? &nb::cast<LoadedNetwork&>(evaluator).model
                           : nullptr;
  BotConfig config =
      parse_bot(*rules.any, text, network_from(rules, evaluator, call, asked), model);
  if (worlds.is_none()) return config;
  config.worlds = [rules, sample = share(worlds), &call](const AnyEpisode& episode, int count) {
    return call.call_back([&] {
      const nb::object given = (*sample)(rules.arrays->view(episode, episode.turn()), count);
      std::vector<std::shared_ptr<const AnyEpisode>> copies;
      for (const AnyEpisode* each : nb::cast<std::vector<const AnyEpisode*>>(given))
        copies.push_back(each->snapshot(std::nullopt));
      return copies;
    });
  };
  return config;
}

HostBots host_bots(const Rules& rules, const PythonBots& bots, Call& call, Asked asked) {
  HostBots hosted;
  for (const auto& [text, bot] : bots) {
    hosted[text] = [config = config_of(rules, bot, call, asked),
                    spec = rules.facts().spec](const AnyGame& game) {
      if (game.facts().spec != spec) refuse("this bot plays {}, not {}", spec, game.facts().spec);
      return config;
    };
  }
  return hosted;
}

}  // namespace outback::python
