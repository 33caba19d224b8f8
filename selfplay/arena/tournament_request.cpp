#include <algorithm>
#include <cerrno>
#include <fstream>

#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/contest.hpp"
#include "outback/selfplay/arena/crossplay.hpp"
#include "outback/selfplay/arena/entrants.hpp"
#include "outback/selfplay/arena/evidence.hpp"
#include "outback/selfplay/arena/standings.hpp"
#include "outback/selfplay/storage/record_file.hpp"

namespace outback {
namespace {

std::optional<int> index_among(std::span<const Entrant> entrants, const std::string& label) {
  const auto found = std::ranges::find(entrants, label, &Entrant::label);
  return found == entrants.end() ? std::nullopt : std::optional<int>(found - entrants.begin());
}

// A run that has moved answers to the label that was typed, and to the one that its games have.
std::optional<int> named_entrant(const std::optional<std::string>& name, std::string_view option,
                                 std::span<const Entrant> typed,
                                 std::span<const Entrant> entrants) {
  if (!name) return std::nullopt;
  for (const auto listed : {entrants, typed}) {
    if (const auto index = index_among(listed, *name)) return index;
  }
  std::vector<std::string> labels;
  for (const Entrant& entrant : entrants) labels.push_back(quote(entrant.label));
  refuse("{} names {}, which is not an entrant: they are {}", option, quote(*name),
         join(labels, ", "));
}

// With more than two teams one side is alone, so each pair plays both ways round.
void schedule_pair(Contest& contest, int a, int b, std::int64_t games) {
  Results& results = contest.results();
  const bool both_ways = results.game().facts().teams > 2;
  if (results.find(a, b) == nullptr && results.find(b, a) != nullptr) std::swap(a, b);
  contest.schedule(results.series(a, b), games);
  if (both_ways) contest.schedule(results.series(b, a), games);
}

void require_writable(const std::filesystem::path& csv, const std::filesystem::path& out) {
  namespace fs = std::filesystem;
  const fs::path path = fs::weakly_canonical(fs::absolute(csv));
  const fs::path folder =
      fs::weakly_canonical(fs::absolute(out) / RecordReader::file_name).parent_path();
  if ((fs::exists(path) && !fs::is_regular_file(path)) ||
      (path.parent_path() != folder && !fs::is_directory(path.parent_path()))) {
    refuse("--csv needs a file in a folder that exists, not {}", quote(csv.string()));
  }
  if (path == folder / RecordReader::file_name || path == folder / Manifest::file_name) {
    refuse("--csv would write over the tournament's own {}", path.filename().string());
  }
  // Only trying tells, and write_file() begins with this name. A new --out is tried when it is
  // made.
  if (!fs::is_directory(path.parent_path())) return;
  const fs::path trial = csv.string() + std::string(partial_suffix);
  if (!std::ofstream(trial)) {
    const std::string cause = std::generic_category().message(errno);
    refuse("--csv cannot write {}: {}", quote(csv.string()), cause);
  }
  fs::remove(trial);
}

}  // namespace

Report play_tournament(const AnyGame& game, const TournamentRequest& request,
                       std::atomic<bool>& stop, Observer& observer) {
  if (request.csv) require_writable(*request.csv, request.contest.folder.value_or("."));
  BotFactory factory(game, request.contest.bots);
  std::vector<Entrant> entrants =
      read_entrants(factory, request.bots, request.entrants_file,
                    [&](const std::string& text) { observer.warning(text); });
  std::optional<Crossplay> crossplay;
  if (request.crossplay) {
    if (request.gauntlet) refuse("--crossplay is a gauntlet of its own: leave out --gauntlet");
    entrants = crossplay.emplace(game, std::move(entrants))
                   .entrants(make_entrant(factory, *request.crossplay));
  }
  if (entrants.size() < 2)
    refuse("a tournament needs two entrants or more, and has {}", entrants.size());
  const std::vector<Entrant> typed = entrants;
  const auto kept = settle_entrants(request.contest.folder, entrants, observer);
  auto named_anchor = named_entrant(request.anchor, "--anchor", typed, entrants);
  if (!named_anchor && kept && kept->anchor.named)
    named_anchor = index_among(entrants, kept->anchor.label);
  const int anchor = named_anchor.value_or(0);
  const Manifest::Anchor stored_anchor{entrants[anchor].label, named_anchor.has_value()};
  const auto gauntlet = named_entrant(request.gauntlet, "--gauntlet", typed, entrants);

  Contest contest(request.contest, factory, std::move(entrants), true, stored_anchor, stop,
                  observer);
  Results& results = contest.results();
  const auto games = request.contest.games.value_or(ContestRequest::default_games);
  for (int b = 1; b < std::ssize(results.entrants()); ++b) {
    if (crossplay) contest.schedule(results.series(b, 0), games);
    for (int a = 0; a < b && !crossplay; ++a) {
      if (!gauntlet || a == gauntlet || b == gauntlet) schedule_pair(contest, a, b, games);
    }
  }
  contest.play([&] { return "\n" + Standings(results, anchor).table(); });

  const Standings standings(results, anchor);
  if (const auto warning = evidence_warning(results)) observer.warning(*warning);
  Json object = standings.json();
  if (crossplay) object["crossplay"] = crossplay->json(results);
  if (request.csv) write_file(*request.csv, standings.csv());
  const std::string pairs = crossplay ? crossplay->table(results) : standings.crosstable();
  return {json_text(object), standings.table() + "\n" + pairs + "\n" + standings.footnotes()};
}

}  // namespace outback
