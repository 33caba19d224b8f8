#pragma once

// What a match's or a tournament's games were like, and what to do if they prove little.

#include "outback/engine/base/json.hpp"
#include "outback/selfplay/arena/results.hpp"

namespace outback {

// The keys that say what the games were like, how their bots searched, and the `warning`.
Json evidence_json(const Results& results);
// What the games were like, in words.
std::vector<std::vector<std::string>> evidence_rows(const Results& results);
// Each tree bot's keys in force, by its label.
Json search_json(std::span<const Entrant> entrants);

// "3 hit the cap on moves, and 2 were forfeited (1 on time)".
std::string not_played_out_text(const GameCounts& counts);
// Says why, and what to do, if a figure is withheld or half of the evidence is lost to repeats.
std::optional<std::string> evidence_warning(const Results& results);

// Whether more games would add next to nothing: they or their openings keep coming back, or too
// many are not played out.
bool is_futile(const Tally& tally);

}  // namespace outback
