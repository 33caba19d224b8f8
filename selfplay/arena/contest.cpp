#include "outback/selfplay/arena/contest.hpp"

#include <algorithm>

#include "outback/engine/base/display.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/luck.hpp"

namespace outback {

Contest::Contest(const ContestRequest& request, const BotFactory& factory,
                 std::vector<Entrant> entrants, bool is_rated, const Manifest::Anchor& anchor,
                 std::atomic<bool>& stop, Observer& observer)
    : observer_(observer),
      options_{.openings = Openings(factory.game(), request.opening),
               .seed = request.seed,
               .threads = factory.game_threads(),
               .log = request.log,
               .scoring = scoring_for(factory.game(), request.correct_luck)},
      results_(factory.game(), std::move(entrants), is_rated,
               scope_of(options_.openings.identity()), options_.scoring),
      tournament_(results_, options_, request.coordinator, stop) {
  if (request.folder) tournament_.keep_in(*request.folder, anchor, observer);
  if (!request.log.empty()) make_folder(request.log);
}

void Contest::schedule(const Series& series, std::int64_t games) {
  const int size = series.pairing().group_size();
  const std::int64_t groups = (games + size - 1) / size;
  if (groups * size != games && rounded_.insert(size).second) {
    observer_.warning(
        formatted("playing {} games, not {}, so that each opening is played in all {} rotations",
                  groups * size, games, size));
  }
  most_groups_ = std::max(most_groups_, groups);
  tournament_.schedule(series, groups * size);
}

void Contest::play(const std::function<std::string()>& describe,
                   const std::function<bool()>& is_settled) {
  const std::int64_t total = tournament_.games_scheduled();
  const std::int64_t before = total - tournament_.games_left();
  if (before > 0)
    observer_.notice(formatted("{} of the games are already played", with_commas(before)));
  if (openings_listed() > 0 && std::cmp_less(openings_listed(), most_groups_)) {
    observer_.warning(formatted(
        "the file's {} openings will be used again if need be, which adds little evidence",
        openings_listed()));
  }
  if (is_settled && is_settled()) return;
  warn_of_crowded_clocks();
  const auto began = Clock::now();
  tournament_.play([&](const GameRecord& record) {
    if (record.forfeiter >= 0) report_forfeit(record);
    const std::int64_t done = total - tournament_.games_left();
    // A test ends when it ends, so the share of its cap says nothing.
    observer_.progress(
        is_settled ? 0 : static_cast<double>(done) / static_cast<double>(total),
        [&] { return count_text(done, total, before, seconds_since(began)) + describe(); });
    return !(is_settled && is_settled());
  });
}

// An outside engine that waits for a core runs out of time, which says nothing of its strength.
void Contest::warn_of_crowded_clocks() const {
  const auto is_timed = [](const BotConfig& bot) {
    return bot.kind == BotKind::ugi && (bot.ugi.clock || bot.budget.ms);
  };
  const auto has_timed = [&](const Entrant& entrant) {
    return std::ranges::any_of(entrant.partners, is_timed);
  };
  const std::int64_t at_once = std::min<std::int64_t>(options_.threads, tournament_.games_left());
  const int cores = available_threads();
  if (at_once <= cores || std::ranges::none_of(results_.entrants(), has_timed)) return;
  observer_.warning(
      formatted("{0} games will run at once on {1} core{2}, so outside engines may lose on time: "
                "use --threads {1}",
                at_once, cores, cores == 1 ? "" : "s"));
}

void Contest::report_forfeit(const GameRecord& record) {
  constexpr int most_shown = 3;
  const std::string& bot = record.bots[record.forfeiter];
  const int count = ++forfeits_[bot];
  if (count > most_shown) return;
  const std::int64_t kept = tournament_.games_kept();
  observer_.warning(formatted("{} forfeits {} ({}): {}{}", quote(bot),
                              kept > 0 ? formatted("recorded game {}", kept) : "a game",
                              name_of(record.ending), printable(record.reason),
                              count == most_shown ? ". Any more are only counted" : ""));
}

}  // namespace outback
