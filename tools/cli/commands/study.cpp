#include "outback/selfplay/study/study.hpp"

#include "outback/selfplay/arena/luck.hpp"
#include "outback/selfplay/study/folder.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/cli/result.hpp"
#include "outback/tools/cli/settings_options.hpp"

namespace outback::cli {
namespace {

int study_main(const Arguments& arguments) {
  const auto game = arguments.game();
  StudyRequest request{.training = read_train_request(arguments),
                       .varied = arguments.all("--vary"),
                       .bot = arguments.find("--bot"),
                       .versus = arguments.all("--versus"),
                       .scoring = scoring_for(*game, arguments.has(correct_luck_option.name))};
  request.seeds = static_cast<int>(
      arguments.integer("--seeds", 1, StudyPlan::most_runs).value_or(request.seeds));
  request.rating_games = arguments.integer("--rating-games", 1, StudyRequest::most_rating_games)
                             .value_or(request.rating_games);
  const StudyFolder folder{request.training.folder};
  if (folder.root.empty()) refuse("say where the study goes, as in --out runs/study");

  BotFactory factory(*game, bot_options(arguments));
  std::atomic<bool> stop = false;
  Console console;
  const StudyFindings findings = run_study(request, factory, stop, console);
  print_result(arguments,
               {.json = json_text(findings.json()),
                .text = formatted("{}The table is in {}, and the learning curves are in {}",
                                  findings.table(), printable(folder.table().string()),
                                  printable(folder.figure().string()))});
  return exit_done;
}

}  // namespace

Command study_command() {
  return {"study",
          "Train every combination of some settings from several seeds, and say which differ",
          "outback study connect4 --vary targets.lambda=0.7,1 --seeds 3 --games 10000 --out "
          "runs/lambda",
          {game_option,
           {"--vary", "A setting and its values; the first of each is the baseline", "KEY=A,B",
            Need::repeatable},
           {"--seeds", "Runs of each combination (default: 3)", "N"},
           {"--games", "How many each run trains for", "N"},
           {"--time", "Or how long, which is less fair on a busy machine", "T"},
           {"--out", "The study's folder; the same command resumes, and may add seeds or values",
            "DIR"},
           {"--bot", "How the networks are rated, as in net:ms=2 (default: at ladder.sims)", "BOT"},
           {"--rating-games", "For each run's last network (default: 1,000)", "N"},
           {"--versus", "Also give each arm's score against this bot", "BOT", Need::repeatable},
           correct_luck_option,
           config_option,
           set_option,
           from_option,
           data_option,
           against_option,
           partner_option,
           device_option},
          study_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli
