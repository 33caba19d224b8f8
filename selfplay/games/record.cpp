#include "outback/selfplay/games/record.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/engine/base/random.hpp"
#include "outback/engine/base/strict_json.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

constexpr std::array<std::string_view, 6> ending_names{"win",   "draw",         "crash",
                                                       "stall", "illegal move", "out of time"};

// The long lists come last, so that a reader who does not want them can stop here.
constexpr std::string_view long_part = R"(,"start":")";

// Not hash_text(), which is many times slower: a digest need not be the same in another build.
std::uint64_t hash_with(std::uint64_t hash, std::string_view text) {
  return hash_of(hash, std::hash<std::string_view>()(text));
}

// GameRecord::digest(), from the end of a line without parsing it. Empty unless it is written as
// to_json() writes it, with no escapes.
std::optional<GameRecord::Digest> digest_of_long_part(std::string_view text) {
  text = trim(text.substr(long_part.size() - 1));
  const auto take = [&](std::string_view expected) {
    if (!text.starts_with(expected)) return false;
    text.remove_prefix(expected.size());
    return true;
  };
  GameRecord::Digest digest;
  const auto take_string = [&] {
    const auto end = take("\"") ? text.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) return false;
    digest.game = hash_with(digest.game, text.substr(0, end));
    text.remove_prefix(end + 1);
    return true;
  };
  const auto take_list = [&](std::string_view key) {
    if (!take(key)) return false;
    while (take_string() && take(",")) {
    }
    return take("]");
  };
  if (text.find('\\') != std::string_view::npos || !take_string()) return std::nullopt;
  digest.start = digest.game;
  if (!take_list(R"(,"deals":[)") || !take_list(R"(,"moves":[)")) return std::nullopt;
  if (text != "}") return std::nullopt;
  return digest;
}

void check(const GameRecord& record) {
  const auto seats = record.result.size();
  const auto by_seat = [&](const auto& list) { return list.empty() || list.size() == seats; };
  const auto is_score = [](double score) { return score >= 0 && score <= 1; };
  if (seats < 2 || seats > max_seats || !std::ranges::all_of(record.result, is_score) ||
      !by_seat(record.bots) || !by_seat(record.turns) || !by_seat(record.ms) ||
      !by_seat(record.sims) || !by_seat(record.luck) || record.number < 0 ||
      record.forfeiter >= std::ssize(record.result)) {
    refuse("it is not a game record: its lists do not fit its seats");
  }
  if (std::ranges::any_of(record.luck, [](double luck) { return std::abs(luck) > 100; }))
    refuse("it is not a game record: its luck is far more than a game's points");
}

}  // namespace

std::string_view name_of(Ending ending) { return ending_names[static_cast<int>(ending)]; }

void GameRecord::set_result(Result outcome, int seats, int teams) {
  ending = outcome == drawn ? Ending::draw : Ending::win;
  result.resize(seats);
  for (Seat seat = 0; seat < seats; ++seat) result[seat] = score_of(outcome, seat % teams, teams);
}

GameRecord::Digest GameRecord::digest() const {
  if (start.empty() && moves.empty()) return digest_without_moves;
  const std::uint64_t of_start = hash_with(0, start);
  std::uint64_t hash = of_start;
  for (const std::string& deal : deals) hash = hash_with(hash, deal);
  for (const std::string& move : moves) hash = hash_with(hash, move);
  return {of_start, hash};
}

void GameRecord::drop_moves() {
  digest_without_moves = digest();
  start.clear();
  deals = std::vector<std::string>();
  moves = std::vector<std::string>();
}

std::string GameRecord::to_json() const {
  Json line{{"version", version}, {"game", game}};
  if (!sides.empty()) line["sides"] = sides;
  line["number"] = number;
  line["seed"] = seed;
  line["bots"] = bots;
  line["result"] = result;
  if (!luck.empty()) line["luck"] = luck;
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
  return json_text(line);
}

GameRecord GameRecord::from_json(std::string_view line, bool with_moves) {
  using json = StrictJson;
  auto cut = with_moves ? std::string_view::npos : line.find(long_part);
  const auto skipped =
      cut == std::string_view::npos ? std::nullopt : digest_of_long_part(line.substr(cut));
  if (!skipped) cut = std::string_view::npos;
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
    optional("luck", record.luck);
    optional("forfeiter", record.forfeiter);
    optional("reason", record.reason);
    optional("turns", record.turns);
    optional("ms", record.ms);
    optional("sims", record.sims);
    if (with_moves) {
      object.at("start").get_to(record.start);
      object.at("deals").get_to(record.deals);
      object.at("moves").get_to(record.moves);
    } else if (skipped) {
      record.digest_without_moves = *skipped;
    } else {
      optional("start", record.start);
      optional("deals", record.deals);
      optional("moves", record.moves);
      record.drop_moves();
    }
    check(record);
    return record;
  } catch (const json::exception& error) {
    refuse("it is not a game record: {}", printable(error.what()));
  }
}

}  // namespace outback
