#include "outback/selfplay/study/rating.hpp"

#include "outback/engine/base/display.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/evidence.hpp"
#include "outback/selfplay/arena/tournament.hpp"
#include "outback/selfplay/study/folder.hpp"
#include "outback/selfplay/training/own_network.hpp"

namespace outback {
namespace {

constexpr int stage_count = study_stages.size();

constexpr int last_network(int run) { return (run + 1) * stage_count - 1; }

// A module plays by its graph, which is quicker, unless it has none or is on an accelerator.
BotConfig stage_bot(const StudyPlan& plan, const StudyPlan::Run& run, const Model& model,
                    const std::filesystem::path& path, BotFactory& factory) {
  Spec spec(plan.bot);
  const auto own = run.arm->network != nullptr ? run.arm->network->make_network(model) : nullptr;
  if (own && (!model.weights.contains("graph") || own->traits.batcher != nullptr)) {
    BotConfig bot = parse_bot(factory.game(), plan.bot, own, &model);
    bot.identity.text += formatted(" weights={:016x}", model.hash());
    return bot;
  }
  spec.set("path", path.string());
  return factory.bot(spec.text());
}

Entrant stage_entrant(const StudyPlan& plan, const StudyPlan::Run& run, int stage,
                      BotFactory& factory) {
  const auto path = run.stage_model(stage);
  const Model model = run.load_stage(stage, factory.game());
  // With the weights, so that a run that is trained again does not take the old one's games.
  const std::string label = formatted("{}@{} (stage {}, {:06x})", run.label(), model.games,
                                      stage + 1, model.hash() >> 40);
  Entrant entrant{label,
                  {stage_bot(plan, run, model, path, factory)},
                  Entrant::Checkpoint{run.label(), model.games, model.seconds}};
  entrant.partners[0].label = entrant.label;
  if (const std::string& partner = run.arm->settings.seats.partner; !partner.empty())
    entrant.partners.push_back(factory.bot(partner));
  return entrant;
}

// Each pairing has openings of its own. Any that all shared could favour one arm in every seed,
// and the spread between seeds would not show that.
void schedule_pairing(Results& results, Tournament& tournament, int a, int b, std::int64_t games) {
  const auto one_way = [&](int first, int second, std::int64_t wanted) {
    const Series& series = results.series(first, second);
    const Pairing& pairing = series.pairing();
    const int size = pairing.group_size();
    const auto group = hash_of(hash_text(pairing.a->label), hash_text(pairing.b->label)) >> 24;
    tournament.schedule(series, (wanted + size - 1) / size * size,
                        static_cast<std::int64_t>(group));
  };
  if (results.game().facts().teams > 2) {
    one_way(a, b, (games + 1) / 2);
    one_way(b, a, (games + 1) / 2);
  } else if (results.entrants()[a].label < results.entrants()[b].label) {
    one_way(a, b, games);
  } else {
    one_way(b, a, games);
  }
}

}  // namespace

void for_each_study_pairing(int runs, std::int64_t rating_games,
                            const std::function<void(int a, int b, std::int64_t games)>& play) {
  const auto share = [&](int parts) { return (rating_games + parts - 1) / parts; };
  for (int run = 0; run < runs; ++run) {
    for (int other = 0; other < run; ++other)
      play(last_network(other), last_network(run), share(runs - 1));
    for (int earlier = 0; earlier < runs * stage_count; ++earlier) {
      if (earlier != last_network(earlier / stage_count))
        play(earlier, last_network(run), share(2 * runs));
    }
  }
}

StudyRatings rate_study(const StudyPlan& plan, const StudyRequest& request, BotFactory& factory,
                        std::vector<Entrant> versus, std::atomic<bool>& stop, Observer& observer) {
  const auto runs = static_cast<int>(plan.runs.size());
  std::vector<Entrant> entrants;
  for (const StudyPlan::Run& run : plan.runs) {
    for (int stage = 0; stage < stage_count; ++stage)
      entrants.push_back(stage_entrant(plan, run, stage, factory));
  }
  const auto networks = static_cast<int>(entrants.size());
  std::ranges::move(versus, std::back_inserter(entrants));
  const PlayOptions options{.seed = static_cast<std::uint64_t>(plan.shared.seed),
                            .threads = factory.game_threads(),
                            .scoring = request.scoring};
  Results results(factory.game(), std::move(entrants), true, Scope::any_opening, request.scoring);
  const auto all = static_cast<int>(results.entrants().size());

  Tournament tournament(results, options, request.training.coordinator, stop);
  tournament.keep_in(StudyFolder{request.training.folder}.ratings() / safe_file_name(plan.bot),
                     {results.entrants()[last_network(0)].label}, observer);
  const auto schedule = [&](int a, int b, std::int64_t games) {
    schedule_pairing(results, tournament, a, b, games);
  };
  for_each_study_pairing(runs, request.rating_games, schedule);
  for (int bot = networks; bot < all; ++bot) {
    for (int run = 0; run < runs; ++run) schedule(last_network(run), bot, request.rating_games);
  }
  tournament.play([&](const GameRecord& /*record*/) {
    const std::int64_t total = tournament.games_scheduled();
    const std::int64_t played = total - tournament.games_left();
    observer.progress(static_cast<double>(played) / static_cast<double>(total), [&] {
      return formatted("{} of {} games to rate the networks", with_commas(played),
                       with_commas(total));
    });
    return true;
  });
  if (tournament.games_left() > 0) throw Interrupted();

  // The fixed bots are left out of the fit, so that adding one moves no rating.
  const std::vector<Rating> ratings = results.ratings(last_network(0), networks, /*of_all=*/true);
  StudyRatings rated{.runs = std::vector<RatedRun>(runs), .games = results.counts().games};
  rated.search = search_json(results.entrants().first(1)).front();
  for (const Tally* tally : results.tallies()) {
    if (tally->pairing().a->checkpoint && tally->pairing().b->checkpoint)
      rated.among_networks += tally->counts();
  }
  for (int network = 0; network < networks; ++network) {
    const Entrant::Checkpoint& trained = *results.entrants()[network].checkpoint;
    rated.runs[network / stage_count].stages[network % stage_count] = {
        static_cast<double>(trained.games), trained.seconds.value_or(0), *ratings[network].elo};
  }
  for (int bot = networks; bot < all; ++bot) {
    rated.versus.push_back(results.entrants()[bot].label);
    GameCounts& counts = rated.against_versus.emplace_back();
    for (const Tally* tally : results.tallies()) {
      const Entrant* fixed = &results.entrants()[bot];
      if (tally->pairing().a == fixed || tally->pairing().b == fixed) counts += tally->counts();
    }
    for (int run = 0; run < runs; ++run)
      rated.runs[run].scores.push_back(*results.score(last_network(run), bot).mean());
  }
  return rated;
}

}  // namespace outback
