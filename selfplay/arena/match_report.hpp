#pragma once

// A match's statistics, as JSON and in words.

#include "outback/engine/base/json.hpp"
#include "outback/selfplay/arena/results.hpp"

namespace outback {

// Add the score and the Elo with their errors, and any SPRT's verdict: as keys, and in words.
void add_statistics(const Outcomes& outcomes, const std::optional<Sprt>& sprt, Json& object);
std::vector<std::vector<std::string>> statistics_rows(const Outcomes& outcomes,
                                                      const std::optional<Sprt>& sprt);
// Adds `raw_score`, `raw_score_error` and `luck_corrected`, if a correction was asked for.
void add_raw_score(const Tally& tally, Json& object);
// All that `match --json` prints, for results that hold this pairing.
Json match_json(const Results& results, const Tally& tally, const std::optional<Sprt>& sprt);
// "61.5% (58.4% to 64.6%)".
std::string score_text(const Estimate& estimate);

}  // namespace outback
