#include "outback/selfplay/arena/manifest.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/engine/base/strict_json.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/version.hpp"

namespace outback {
namespace {

// JSON holds only UTF-8, so other bytes must compare as they will be stored.
std::string as_stored(const std::string& text) { return StrictJson::parse(json_text(Json(text))); }

Manifest::Member read_member(const StrictJson& entrant) {
  Manifest::Member member{entrant.at("name"), {entrant.at("bot")}, entrant.at("partners"), {}};
  if (entrant.contains("rests_on")) entrant.at("rests_on").get_to(member.identity.parts);
  if (member.partners < 1 || member.partners > max_seats) refuse("its partners do not fit a table");
  if (!entrant.contains("run")) return member;
  member.checkpoint = {entrant.at("run"), entrant.at("train_games"), {}};
  if (const StrictJson& seconds = entrant.at("train_seconds"); !seconds.is_null()) {
    member.checkpoint->seconds = seconds.get<double>();
  }
  return member;
}

}  // namespace

Manifest Manifest::of(const AnyGame& game, const PlayOptions& options,
                      std::span<const Entrant> entrants) {
  Manifest manifest{game.facts().spec, options.seed, options.openings.identity(), {}};
  manifest.scoring = options.scoring;
  for (const Entrant& entrant : entrants) {
    if (as_stored(entrant.label) != entrant.label) {
      refuse("the name {} is not UTF-8: give that bot a name=", quote(as_stored(entrant.label)));
    }
    manifest.members.push_back({entrant.label,
                                Identity::from_stored(as_stored(entrant.identity().stored())),
                                static_cast<int>(entrant.partners.size()), entrant.checkpoint});
  }
  return manifest;
}

Manifest Manifest::load(const std::filesystem::path& folder) {
  const auto path = folder / file_name;
  const std::string text = read_text_file(path, 16 << 20);
  return in_context(quote(path.string()), [&] {
    try {
      const StrictJson object = StrictJson::parse(text);
      if (object.at("version").get<std::int64_t>() > version)
        refuse("it is from a newer Outback: upgrade it");
      Manifest manifest{object.at("game"), object.at("seed"), object.at("openings"), {}};
      for (const StrictJson& entrant : object.at("entrants"))
        manifest.members.push_back(read_member(entrant));
      manifest.anchor = {object.value("anchor", std::string()),
                         object.value("anchor_named", false)};
      if (object.value("correct_luck", false)) manifest.scoring = Scoring::luck_corrected;
      return manifest;
    } catch (const StrictJson::exception& error) {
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
      continue;
    }
    if (const auto change = member.identity.change_since(known->identity)) {
      refuse(
          "{} has changed since its games were played, or may have: {}. Give it a new name, or "
          "name another folder",
          quote(member.label), *change);
    }
    if (known->identity.parts.empty()) known->identity = member.identity;  // none were kept then
    if (member.checkpoint) known->checkpoint = member.checkpoint;          // its run may have moved
  }
  if (wanted.anchor.named || !anchor.named) anchor = wanted.anchor;
  scoring = wanted.scoring;
}

const Manifest::Member* Manifest::member_for(const Entrant& entrant,
                                             std::span<const Entrant> entrants) const {
  const auto by_label = std::ranges::find(members, entrant.label, &Member::label);
  if (by_label != members.end()) return &*by_label;
  const auto is_path = [](const std::string& label) {
    return label.find("path=") != std::string::npos;
  };
  if (!is_path(entrant.label)) return nullptr;
  const std::string whole = as_stored(entrant.identity().text);
  const std::string merged =
      has_like_partners(entrant) ? as_stored(entrant.partners[0].identity.text) : whole;
  // Checkpoints from before the first step have the same weights.
  const auto trained = [](const auto& checkpoint) { return checkpoint ? checkpoint->games : -1; };
  const auto moved = std::ranges::find_if(members, [&](const Member& member) {
    return is_path(member.label) &&
           (member.identity.text == whole || member.identity.text == merged) &&
           trained(member.checkpoint) == trained(entrant.checkpoint) &&
           std::ranges::count(entrants, member.label, &Entrant::label) == 0;
  });
  return moved == members.end() ? nullptr : &*moved;
}

bool has_like_partners(const Entrant& entrant) {
  return entrant.partners.size() > 1 &&
         std::ranges::all_of(entrant.partners, [&](const BotConfig& bot) {
           return bot.label == entrant.partners[0].label &&
                  !bot.identity.change_since(entrant.partners[0].identity);
         });
}

void Manifest::save(const std::filesystem::path& folder) const {
  Json entrants = Json::array();
  for (const auto& [label, identity, partners, checkpoint] : members) {
    entrants.push_back({{"name", label},
                        {"bot", identity.text},
                        {"rests_on", identity.parts},
                        {"partners", partners}});
    if (!checkpoint) continue;
    entrants.back()["run"] = checkpoint->run;
    entrants.back()["train_games"] = checkpoint->games;
    entrants.back()["train_seconds"] = checkpoint->seconds ? Json(*checkpoint->seconds) : Json();
  }
  const Json object{{"version", version},
                    {"revision", std::string(revision())},
                    {"game", game},
                    {"seed", seed},
                    {"openings", openings},
                    {"anchor", anchor.label},
                    {"anchor_named", anchor.named},
                    {"correct_luck", scoring == Scoring::luck_corrected},
                    {"entrants", entrants}};
  write_file(folder / file_name, json_text(object, 2) + '\n');
}

}  // namespace outback
