#include "outback/tools/cli/command.hpp"

#include <random>

#include "outback/engine/base/machine.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/selfplay/cluster/coordinator.hpp"

namespace outback::cli {

// Seeds stop where JSON readers would start to round them.
Arguments::Arguments(Values values, std::span<const GameEntry> games,
                     cluster::Coordinator* coordinator)
    : values_(std::move(values)),
      games_(games),
      coordinator_(coordinator),
      seed_(integer("--seed", 0, std::int64_t{1} << 53).value_or(1)),
      threads_(static_cast<int>(integer("--threads", 1, most_threads)
                                    .value_or(coordinator != nullptr ? coordinator->fair_threads()
                                                                     : available_threads()))) {}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto values = all(name);
  if (values.empty()) return std::nullopt;
  if (values.size() > 1) refuse("{} is given {} times: give it once", name, values.size());
  if (values[0].empty()) refuse("{} is empty", name);
  return values[0];
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t low,
                                               std::int64_t high) const {
  const auto value = find(name);
  if (!value) return std::nullopt;
  return parse_integer(name, *value, low, high);
}

std::optional<double> Arguments::duration(std::string_view name) const {
  const auto value = find(name);
  if (!value) return std::nullopt;
  return parse_duration(name, *value);
}

std::uint64_t Arguments::seed_for_people() const {
  std::random_device device;
  return has("--seed") ? seed_ : hash_of(device(), device());
}

std::string Arguments::device() const {
  std::string name = lowercase(find("--device").value_or("cpu"));
  full_device_name(name);
  return name;
}

std::shared_ptr<const AnyGame> Arguments::game(std::string_view position) const {
  return make_game(games_, text("GAME"), position);
}

}  // namespace outback::cli
