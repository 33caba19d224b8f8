#pragma once

// Python's functions as networks and as bots. Each refers to its Call.

#include "outback/selfplay/bots/bot_factory.hpp"
#include "outback/tools/python/call.hpp"
#include "outback/tools/python/models.hpp"

namespace outback::python {

// Only Call::run() serves the batcher.
enum class Asked : std::uint8_t { through_batcher, in_line };

// From a LoadedNetwork, or from an `outback._batches.Callback`.
std::shared_ptr<const Network> network_from(const Rules& rules, nb::object evaluator, Call& call,
                                            Asked asked = Asked::through_batcher);

// The `net` bot with this text, and an evaluator as network_from() takes. `worlds` may be None.
BotConfig search_bot_from(const Rules& rules, const std::string& text, const nb::object& evaluator,
                          const nb::object& worlds, Call& call, Asked asked);

// Each an `outback._bots.HostedBot`, by the text that stands for it.
using PythonBots = std::map<std::string, nb::object>;
HostBots host_bots(const Rules& rules, const PythonBots& bots, Call& call,
                   Asked asked = Asked::through_batcher);

}  // namespace outback::python
