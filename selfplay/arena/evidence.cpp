#include "outback/selfplay/arena/evidence.hpp"

#include "outback/engine/base/display.hpp"
#include "outback/engine/base/format.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

namespace {

std::optional<std::string> variety_warning(const Results& results) {
  bool withheld = false;
  bool widened = false;
  for (const Tally* tally : results.tallies()) {
    const auto& clusters = tally->outcomes().clusters;
    withheld |= clusters && !clusters->support_intervals();
    widened |= clusters && 2 * clusters->effective() <= clusters->n;
  }
  if (!withheld && !widened) return std::nullopt;
  const GameCounts counts = results.counts();
  const bool own_start = results.scope() == Scope::own_start;
  return formatted("{} of the {} games are distinct, and {}, so {}. For variety, {}",
                   with_commas(counts.distinct), with_commas(counts.games),
                   own_start ? "the bots repeat themselves" : "they reuse their openings",
                   withheld ? "any interval or verdict that rests on them is withheld"
                            : "the intervals are wider than so many games would suggest",
                   own_start ? "leave out --opening none"
                             : "use more openings: an --opening file needs a different position "
                               "for each group of games");
}

std::optional<std::string> unplayed_warning(const Results& results) {
  const auto is_played_out = [](const Tally* tally) { return tally->outcomes().played_out; };
  if (std::ranges::all_of(results.tallies(), is_played_out)) return std::nullopt;
  const GameCounts counts = results.counts();
  std::vector<std::string_view> advice;
  if (counts.capped > 0) advice.emplace_back("raise max-turns");
  if (counts.lost_on_time > 0) advice.emplace_back("allow more time, or a wider margin");
  if (counts.forfeited > counts.lost_on_time) advice.emplace_back("mend the bot that forfeits");
  return formatted(
      "{:.3g}% of the games were not played out: {}. Any rating, interval or verdict that would "
      "rest on those is withheld. To get one, {}",
      100 * static_cast<double>(counts.not_played_out()) / static_cast<double>(counts.games),
      not_played_out_text(counts), join(advice, ", and "));
}

}  // namespace

std::string not_played_out_text(const GameCounts& counts) {
  std::vector<std::string> kinds;
  if (counts.capped > 0) kinds.push_back(with_commas(counts.capped) + " hit the cap on moves");
  if (counts.forfeited > 0) kinds.push_back(with_commas(counts.forfeited) + " ended in a forfeit");
  if (counts.lost_on_time > 0)
    kinds.back() += " (" + with_commas(counts.lost_on_time) + " on time)";
  return join(kinds, ", and ");
}

std::optional<std::string> evidence_warning(const Results& results) {
  const auto unplayed = unplayed_warning(results);
  const auto variety = variety_warning(results);
  if (unplayed && variety) return *unplayed + ". Also, " + *variety;
  return unplayed ? unplayed : variety;
}

Json search_json(std::span<const Entrant> entrants) {
  Json bots = Json::object();
  for (const Entrant& entrant : entrants) {
    for (const BotConfig& bot : entrant.partners) {
      for (const auto& [key, text] : keys_in_force(bot)) {
        const Json number = Json::parse(text, nullptr, false);
        bots[entrant.partners.size() == 1 ? entrant.label : bot.label][key] =
            number.is_number() ? number : Json(text);
      }
    }
  }
  return bots;
}

Json evidence_json(const Results& results) {
  const GameCounts counts = results.counts();
  const auto warning = evidence_warning(results);
  return {
      {"distinct_games", counts.distinct},         {"wins_by_seat", counts.wins_by_seat},
      {"game_length", figure(counts.length())},    {"capped_games", counts.capped},
      {"forfeited_games", counts.forfeited},       {"losses_on_time", counts.lost_on_time},
      {"search", search_json(results.entrants())}, {"warning", warning ? Json(*warning) : Json()}};
}

std::vector<std::vector<std::string>> evidence_rows(const Results& results) {
  const GameCounts counts = results.counts();
  std::vector<std::string> wins;
  wins.reserve(counts.wins_by_seat.size());
  for (const std::int64_t each : counts.wins_by_seat) wins.push_back(with_commas(each));
  std::vector<std::vector<std::string>> rows{
      {"distinct games", with_commas(counts.distinct) + " of " + with_commas(counts.games)},
      {"wins by seat", join(wins, " / ")},
      {"moves in a game", or_dash(counts.length(), "{:.1f}")}};
  if (counts.not_played_out() > 0) rows.push_back({"not played out", not_played_out_text(counts)});
  return rows;
}

bool is_futile(const Tally& tally) {
  constexpr double fewest_groups = 20;
  constexpr std::int64_t most_plays_of_a_game = 4;
  constexpr double most_plays_of_an_opening = 50;
  constexpr std::int64_t most_not_played_out = 40;
  if (!tally.outcomes().played_out && tally.counts().not_played_out() >= most_not_played_out)
    return true;
  const auto& clusters = tally.outcomes().clusters;
  return clusters && clusters->n >= fewest_groups &&
         (tally.games() >= most_plays_of_a_game * tally.counts().distinct ||
          clusters->n >= most_plays_of_an_opening * clusters->effective());
}

}  // namespace outback
