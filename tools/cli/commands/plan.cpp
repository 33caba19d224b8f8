#include <future>

#include "outback/selfplay/games/race_plan.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/cli/positions.hpp"
#include "outback/tools/cli/progress.hpp"

namespace outback::cli {
namespace {

PlanLimits plan_limits(const Arguments& arguments) {
  PlanLimits limits{.width = arguments.integer("--width", 1, widest_beam),
                    .seed = arguments.seed()};
  if (arguments.has("--time") || !limits.width)
    limits.ms = 1000 * arguments.duration("--time").value_or(1);
  if (const auto mb = arguments.integer("--mb", 1, most_megabytes)) limits.memory_bytes = *mb << 20;
  return limits;
}

void print_plan(const RacePlan& plan) {
  print_text(formatted("{} {}, {}", plan.moves.size(), plan.moves.size() == 1 ? "move" : "moves",
                       plan.optimal ? "which is optimal" : "and there may be a shorter plan"));
  for (std::size_t i = 0; i < plan.moves.size(); ++i)
    print_text(formatted("{:3}. {}", i + 1, plan.moves[i]));
}

int plan_main(const Arguments& arguments) {
  require_plannable(arguments.game()->facts());
  const PlanLimits limits = plan_limits(arguments);
  return for_each_position(arguments, [&](const AnyGame& game, const AnyEpisode& episode) {
    auto planning = std::async(
        std::launch::async, [&] { return plan_race(game, episode, limits, arguments.threads()); });
    for (Progress progress;
         planning.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready;) {
      progress.update(limits.ms ? 1000 * progress.seconds() / *limits.ms : 0,
                      [] { return std::string("looking for a shorter plan"); });
    }
    const RacePlan plan = planning.get();
    arguments.json() ? print(plan_json(plan)) : print_plan(plan);
    throw_if_interrupted();
  });
}

}  // namespace

Command plan_command() {
  return {"plan",
          "Find the fewest moves to finish in, if the others stand still",
          "outback plan billabong --position 'rg race r R3,3 R3,5 R11,6 G6,1 G12,4' --time 1s",
          {game_option,
           position_option,
           move_option,
           {"--time", "For each position (default: 1s, unless --width is given)", "T"},
           {"--width", "End with a beam this wide, so that the plan can be repeated", "N"},
           {"--mb", "The most memory to search with, in megabytes (default: 256)", "N"}},
          plan_main};
}

}  // namespace outback::cli
