#pragma once

// What a command is, and what it is given. Only cli.cpp sees the parser, which is slow to compile.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "outback/engine/base/failure.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback::cluster {
class Coordinator;
}

namespace outback::cli {

enum class Need : std::uint8_t { optional, required, repeatable, any_number };

struct Option {
  std::string_view name;  // `--flag`, or a word in capitals for a positional argument
  std::string_view help;
  std::string_view value{};  // what a flag's value is called, if it takes one
  Need need = Need::optional;

  bool is_flag() const { return name.starts_with('-') && value.empty(); }
};

inline constexpr Option game_option{"GAME", "NAME or NAME:key=value,...; see 'outback list'", "",
                                    Need::required};
inline constexpr Option device_option{
    "--device", "For a deep network: cpu (default), cuda or cuda:N", "DEVICE"};

// The getters throw an InputError that names the option.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  Arguments(Values values, std::span<const GameEntry> games,
            cluster::Coordinator* coordinator = nullptr);

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::string> find(std::string_view name) const;
  // For an option that is required.
  std::string text(std::string_view name) const { return find(name).value_or(""); }
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t low,
                                      std::int64_t high) const;
  std::optional<double> duration(std::string_view name) const;

  bool json() const { return has("--json"); }
  std::uint64_t seed() const { return seed_; }
  // For a person's games, which should differ each time unless --seed is given.
  std::uint64_t seed_for_people() const;
  int threads() const { return threads_; }
  std::string device() const;
  // The other ranks under mpirun, or null.
  cluster::Coordinator* coordinator() const { return coordinator_; }

  std::span<const GameEntry> games() const { return games_; }
  std::shared_ptr<const AnyGame> game(std::string_view position = {}) const;

 private:
  Values values_;
  std::span<const GameEntry> games_;
  cluster::Coordinator* coordinator_;
  std::uint64_t seed_;
  int threads_;
};

// What several copies of a command do under mpirun.
enum class Ranks : std::uint8_t { work_alone, share_the_work };

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  std::vector<Option> options;  // besides --json, --seed and --threads
  int (*run)(const Arguments& arguments);
  Ranks ranks = Ranks::work_alone;
};

}  // namespace outback::cli
