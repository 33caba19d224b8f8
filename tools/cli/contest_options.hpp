#pragma once

// What `match`, `tournament` and `elo` share.

#include "outback/selfplay/arena/requests.hpp"
#include "outback/tools/cli/bot_options.hpp"

namespace outback::cli {

inline constexpr Option log_option{
    "--log", "Keep each outside engine's transcripts and standard error in this folder", "DIR"};
inline constexpr Option sprt_option{"--sprt", "Test whether the Elo is E0 or E1, with 5% errors",
                                    "E0,E1"};
inline constexpr Option model_option{
    "--model", "What the test's Elo means: logistic (default) or normalized", "MODEL"};

ContestRequest read_contest(const Arguments& arguments);
std::optional<Sprt> read_sprt(const Arguments& arguments);

}  // namespace outback::cli
