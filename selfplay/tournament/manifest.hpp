#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "outback/selfplay/match.hpp"

namespace outback {

// tournament.json: what the games beside it were played under, and by whom.
struct Manifest {
  static constexpr int version = 1;
  static constexpr std::string_view file_name = "tournament.json";

  struct Member {
    std::string label;
    std::string identity;
    int partners;
    std::optional<Entrant::Checkpoint> checkpoint;
  };

  std::string game;
  std::uint64_t seed = 0;
  std::string openings;
  std::vector<Member> members;

  static Manifest of(const AnyGame& game, const PlayOptions& options,
                     std::span<const Entrant> entrants);
  // These throw an InputError that names the cause.
  static Manifest load(const std::filesystem::path& folder);
  // Takes in new entrants, and refuses anything that would make their games unlike the old ones.
  void extend(const Manifest& wanted);

  void save(const std::filesystem::path& folder) const;
};

}  // namespace outback
