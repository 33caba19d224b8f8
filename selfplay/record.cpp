#include "outback/selfplay/record.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <nlohmann/json.hpp>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/nn/strict_json.hpp"

namespace outback {
namespace {

constexpr std::array<std::string_view, 6> ending_names{"win",   "draw",         "crash",
                                                       "stall", "illegal move", "out of time"};

// The long lists come last, so that a reader who does not want them can stop here.
constexpr std::string_view long_part = R"(,"start":")";

void check(const GameRecord& record) {
  const auto seats = record.result.size();
  const auto by_seat = [&](const auto& list) { return list.empty() || list.size() == seats; };
  const auto is_score = [](double score) { return score >= 0 && score <= 1; };
  if (seats < 2 || seats > max_seats || !std::ranges::all_of(record.result, is_score) ||
      !by_seat(record.bots) || !by_seat(record.turns) || !by_seat(record.ms) ||
      !by_seat(record.sims) || record.number < 0 || record.forfeiter >= std::ssize(record.result)) {
    refuse("it is not a game record: its lists do not fit its seats");
  }
}

}  // namespace

std::string_view name_of(Ending ending) { return ending_names[static_cast<int>(ending)]; }

void GameRecord::set_result(Result outcome, int seats, int teams) {
  ending = outcome == drawn ? Ending::draw : Ending::win;
  result.resize(seats);
  for (Seat seat = 0; seat < seats; ++seat) result[seat] = score_of(outcome, seat % teams, teams);
}

std::string GameRecord::to_json() const {
  nlohmann::ordered_json line{{"version", version}, {"game", game}};
  if (!sides.empty()) line["sides"] = sides;
  line["number"] = number;
  line["seed"] = seed;
  line["bots"] = bots;
  line["result"] = result;
  line["end"] = name_of(ending);
  if (forfeiter >= 0) {
    line["forfeiter"] = forfeiter;
    line["reason"] = reason;
  }
  if (!turns.empty()) {
    line["turns"] = turns;
    for (const double each : ms) line["ms"].push_back(std::round(each * 1000) / 1000);
    line["sims"] = sims;
  }
  line["start"] = start;
  line["deals"] = deals;
  line["moves"] = moves;
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

GameRecord GameRecord::from_json(std::string_view line, bool with_moves) {
  using json = StrictJson;
  const auto cut = with_moves ? std::string_view::npos : line.find(long_part);
  json object = cut == std::string_view::npos
                    ? json::parse(line, nullptr, false)
                    : json::parse(std::string(line.substr(0, cut)) + '}', nullptr, false);
  // Another program may have put the keys in another order.
  if (cut != std::string_view::npos && !(object.contains("version") && object.contains("bots"))) {
    return from_json(line, true);
  }
  if (!object.is_object()) refuse("it is not a game record: it is not one JSON object");
  try {
    if (object.at("version").get<std::int64_t>() > version) {
      refuse("the record's version is {}, and this Outback reads up to {}: upgrade it",
             object["version"].dump(), version);
    }
    GameRecord record;
    const auto optional = [&](const char* key, auto& field) {
      if (const auto found = object.find(key); found != object.end()) found->get_to(field);
    };
    object.at("game").get_to(record.game);
    object.at("number").get_to(record.number);
    object.at("seed").get_to(record.seed);
    object.at("bots").get_to(record.bots);
    object.at("result").get_to(record.result);
    const auto* ending = std::ranges::find(ending_names, object.at("end").get<std::string>());
    if (ending == ending_names.end()) refuse("it is not a game record: its 'end' is unknown");
    record.ending = static_cast<Ending>(ending - ending_names.begin());
    optional("sides", record.sides);
    optional("forfeiter", record.forfeiter);
    optional("reason", record.reason);
    optional("turns", record.turns);
    optional("ms", record.ms);
    optional("sims", record.sims);
    if (with_moves) {
      object.at("start").get_to(record.start);
      object.at("deals").get_to(record.deals);
      object.at("moves").get_to(record.moves);
    }
    check(record);
    return record;
  } catch (const json::exception& error) {
    refuse("it is not a game record: {}", printable(error.what()));
  }
}

}  // namespace outback
