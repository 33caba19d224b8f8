#pragma once

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/observer.hpp"
#include "outback/selfplay/arena/manifest.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"

namespace outback {

// A bot, or `A+B` for unlike partners.
Entrant make_entrant(BotFactory& factory, std::string_view text);

// Numbers equal labels: "greedy", "greedy #2".
void number_equal_labels(std::span<Entrant> entrants);

// A tournament's entrants, from these texts and then from a TOML file, with distinct labels. A run
// with a count for its `checkpoint` gives that many.
std::vector<Entrant> read_entrants(BotFactory& factory, std::span<const std::string> typed,
                                   const std::optional<std::string>& path, const Warn& warn);

// Fits the entrants to the games in a folder, and returns its manifest if it has one. A run that
// has moved takes the label that its games have. A bot that partners itself fills its team as one
// bot, so that the two do not swap seats and play a game again, unless the folder numbers its games
// so.
std::optional<Manifest> settle_entrants(const std::optional<std::filesystem::path>& folder,
                                        std::span<Entrant> entrants, Observer& observer);

}  // namespace outback
