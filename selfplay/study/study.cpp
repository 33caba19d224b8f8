#include "outback/selfplay/study/study.hpp"

#include <algorithm>

#include "outback/engine/base/files.hpp"
#include "outback/selfplay/arena/entrants.hpp"
#include "outback/selfplay/study/figure.hpp"
#include "outback/selfplay/study/folder.hpp"
#include "outback/selfplay/study/training.hpp"

namespace outback {

StudyFindings run_study(const StudyRequest& request, BotFactory& factory, std::atomic<bool>& stop,
                        Observer& observer) {
  constexpr std::size_t most_fixed_bots =
      Results::most_entrants - StudyPlan::most_runs * study_stages.size();
  const AnyGame& game = factory.game();
  const StudyPlan plan(game, request);
  // A best response is best judged by its rival.
  std::vector<std::string> fixed_bots = request.versus;
  for (const Arm& arm : plan.arms) {
    const std::string& rival = arm.settings.seats.against;
    if (!rival.empty() && std::ranges::count(fixed_bots, rival) == 0) fixed_bots.push_back(rival);
  }
  if (fixed_bots.size() > most_fixed_bots)
    refuse("a study plays at most {} fixed bots", most_fixed_bots);
  std::vector<Entrant> versus;
  versus.reserve(fixed_bots.size());
  for (const std::string& text : fixed_bots) versus.push_back(make_entrant(factory, text));
  number_equal_labels(versus);

  const StudyFolder folder{request.training.folder};
  const FolderLock lock(folder.root);
  folder.save_terms(game, request.training, plan);
  train_study(game, plan, observer);
  StudyFindings findings(game, plan, request,
                         rate_study(plan, request, factory, std::move(versus), stop, observer));
  if (findings.warning) observer.warning(*findings.warning);
  write_file(folder.table(), findings.csv());
  write_file(folder.figure(), learning_curves_svg(findings));
  write_file(folder.results(), json_text(findings.json(), 2) + '\n');
  return findings;
}

}  // namespace outback
