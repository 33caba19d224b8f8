#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "outback/selfplay/arena/match.hpp"

namespace outback {

// tournament.json: what the games beside it were played under, and by whom.
struct Manifest {
  static constexpr int version = 1;
  static constexpr std::string_view file_name = "tournament.json";

  struct Member {
    std::string label;
    Identity identity;
    int partners;
    std::optional<Entrant::Checkpoint> checkpoint;
  };

  // The entrant that the last command rated at 0.
  struct Anchor {
    std::string label;
    bool named = false;  // by --anchor, so that it holds for later commands too
  };

  std::string game;
  std::uint64_t seed = 0;
  std::string openings;
  std::vector<Member> members;
  Anchor anchor{};
  Scoring scoring = Scoring::raw;  // the last command's

  static Manifest of(const AnyGame& game, const PlayOptions& options,
                     std::span<const Entrant> entrants);
  // These throw an InputError that names the cause.
  static Manifest load(const std::filesystem::path& folder);
  // Takes in new entrants, and refuses anything that would make their games unlike the old ones.
  void extend(const Manifest& wanted);

  // The member that an entrant was entered as, if any: the one with its label, or else one that was
  // labelled by another path to the same weights and is not among `entrants`.
  const Member* member_for(const Entrant& entrant, std::span<const Entrant> entrants) const;

  void save(const std::filesystem::path& folder) const;
};

// Whether it names one bot for each of several seats.
bool has_like_partners(const Entrant& entrant);

}  // namespace outback
