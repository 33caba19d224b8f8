#include "outback/selfplay/tournament/manifest.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/nn/files.hpp"
#include "outback/nn/strict_json.hpp"

namespace outback {
namespace {

// Only for writing: an ordered object takes quadratic time to read.
using OrderedJson = nlohmann::ordered_json;
using Json = StrictJson;

// JSON holds only UTF-8, so other bytes must compare as they will be stored.
std::string as_stored(const std::string& text) {
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

Manifest::Member read_member(const Json& entrant) {
  Manifest::Member member{entrant.at("name"), entrant.at("bot"), entrant.at("partners"), {}};
  if (member.partners < 1 || member.partners > max_seats) refuse("its partners do not fit a table");
  if (!entrant.contains("run")) return member;
  member.checkpoint = {entrant.at("run"), entrant.at("train_games"), {}};
  if (const Json& seconds = entrant.at("train_seconds"); !seconds.is_null()) {
    member.checkpoint->seconds = seconds.get<double>();
  }
  return member;
}

}  // namespace

Manifest Manifest::of(const AnyGame& game, const PlayOptions& options,
                      std::span<const Entrant> entrants) {
  Manifest manifest{game.facts().spec, options.seed, options.openings.identity(), {}};
  for (const Entrant& entrant : entrants) {
    if (as_stored(entrant.label) != entrant.label) {
      refuse("the name {} is not UTF-8: give that bot a name=", quote(as_stored(entrant.label)));
    }
    manifest.members.push_back({entrant.label, as_stored(entrant.identity()),
                                static_cast<int>(entrant.partners.size()), entrant.checkpoint});
  }
  return manifest;
}

Manifest Manifest::load(const std::filesystem::path& folder) {
  const auto path = folder / file_name;
  const std::string text = read_text_file(path, 16 << 20);
  return in_context(quote(path.string()), [&] {
    try {
      const Json object = Json::parse(text);
      if (object.at("version").get<std::int64_t>() > version)
        refuse("it is from a newer Outback: upgrade it");
      Manifest manifest{object.at("game"), object.at("seed"), object.at("openings"), {}};
      for (const Json& entrant : object.at("entrants"))
        manifest.members.push_back(read_member(entrant));
      return manifest;
    } catch (const Json::exception& error) {
      refuse("it is damaged: {}", printable(error.what()));
    }
  });
}

void Manifest::extend(const Manifest& wanted) {
  const auto require_same = [](std::string_view what, const std::string& was,
                               const std::string& is) {
    if (was == is) return;
    refuse("its games have {} {}, not {}: name another folder", what, quote(was), quote(is));
  };
  require_same("the game", game, wanted.game);
  require_same("the seed", std::to_string(seed), std::to_string(wanted.seed));
  require_same("the openings", openings, wanted.openings);
  for (const Member& member : wanted.members) {
    const auto known = std::ranges::find(members, member.label, &Member::label);
    if (known == members.end()) {
      members.push_back(member);
    } else if (known->identity != member.identity) {
      refuse(
          "{} has changed since its games were played, from {} to {}: give it a new name, or "
          "name another folder",
          quote(member.label), quote(known->identity), quote(member.identity));
    }
  }
}

void Manifest::save(const std::filesystem::path& folder) const {
  OrderedJson entrants = OrderedJson::array();
  for (const auto& [label, identity, partners, checkpoint] : members) {
    entrants.push_back({{"name", label}, {"bot", identity}, {"partners", partners}});
    if (!checkpoint) continue;
    entrants.back()["run"] = checkpoint->run;
    entrants.back()["train_games"] = checkpoint->games;
    entrants.back()["train_seconds"] =
        checkpoint->seconds ? OrderedJson(*checkpoint->seconds) : OrderedJson();
  }
  const OrderedJson object{{"version", version},
                           {"game", game},
                           {"seed", seed},
                           {"openings", openings},
                           {"entrants", entrants}};
  write_file(folder / file_name, object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace outback
