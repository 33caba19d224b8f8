#pragma once

#include "outback/tools/cli/bot_options.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/server/options.hpp"

namespace outback::cli {

inline server::Options server_options(const Arguments& arguments) {
  return {arguments.games(), arguments.all("DIR"),        bot_options(arguments),
          arguments.seed(),  arguments.seed_for_people(), warn};
}

}  // namespace outback::cli
