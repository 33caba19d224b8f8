#pragma once

// Features of what the rest of a deal may bring. Only a value needs them, so a query for a policy
// is spared their cost.

#include "outback/nn/features.hpp"
#include "outback/nn/games/jackaroo/survey.hpp"

namespace outback::jackaroo::detail {

// They follow `offset` earlier rows.
std::vector<Block> outlook_blocks(int offset);

void add_outlook(const Survey& survey, int offset, Query& query);

}  // namespace outback::jackaroo::detail
