#include "outback/selfplay/training/metrics.hpp"

#include <cmath>
#include <fstream>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "outback/engine/format.hpp"
#include "outback/nn/files.hpp"

namespace outback {
namespace {

using OrderedJson = nlohmann::ordered_json;

// Six figures are plenty, and keep the lines short.
OrderedJson figure(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return nullptr;
  return std::strtod(formatted("{:.6g}", *value).c_str(), nullptr);
}

std::optional<double> resident_megabytes() {
  double size = 0;
  double pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> size >> pages)) return std::nullopt;
  return pages * static_cast<double>(::sysconf(_SC_PAGESIZE)) / (1 << 20);
}

}  // namespace

Metrics::Metrics(std::filesystem::path path, const Counters& resumed)
    : path_(std::move(path)), last_(resumed) {
  std::ifstream file(path_, std::ios::binary);
  std::uintmax_t kept = 0;
  for (std::string line; std::getline(file, line) && !file.eof(); kept += line.size() + 1) {
    const auto object = nlohmann::json::parse(line, nullptr, false);
    if (object.contains("seconds") && object["seconds"] > nlohmann::json(resumed.seconds)) break;
  }
  if (file.is_open()) std::filesystem::resize_file(path_, kept);
}

void Metrics::add_game(const GameData& game, double thread_seconds) {
  const GameRecord& record = game.record;
  means_.game_length.add(static_cast<double>(record.moves.size()));
  means_.draws.add(record.ending == Ending::draw ? 1 : 0);
  means_.sims.add(static_cast<double>(game.sims));
  means_.play_seconds.add(thread_seconds);
  means_.wins.resize(record.result.size());
  for (std::size_t seat = 0; seat < record.result.size(); ++seat) {
    means_.wins[seat].add(record.result[seat] == 1 ? 1 : 0);
  }
}

bool Metrics::wants_fresh() const { return means_.fresh_value_loss.weight < 10'000; }

void Metrics::add_fresh(const Measures& measures, int samples) {
  means_.fresh_value_loss.add(measures.value_loss, samples);
  means_.fresh_policy_loss.add(measures.policy_loss, samples);
}

void Metrics::add_step(const Measures& measures, double sample_age, double learning_rate) {
  means_.value_loss.add(measures.value_loss);
  means_.policy_loss.add(measures.policy_loss);
  means_.gradient_norm.add(measures.gradient_norm);
  means_.sample_age.add(sample_age);
  means_.learning_rate.add(learning_rate);
}

void Metrics::write_line(const Counters& now, const std::optional<Measures>& probe, int threads) {
  const double seconds = now.seconds - last_.seconds;
  const auto since_last = [&](auto Counters::* counter) {
    return static_cast<double>(now.*counter - last_.*counter);
  };
  OrderedJson wins = OrderedJson::array();
  for (const Mean& seat : means_.wins) wins.push_back(figure(seat.value()));

  OrderedJson line{
      {"version", version},
      {"seconds", std::floor(now.seconds * 1000) / 1000},
      {"games", now.games},
      {"samples", now.samples},
      {"steps", now.steps},
      {"value_loss", figure(means_.value_loss.value())},
      {"policy_loss", figure(means_.policy_loss.value())},
      {"fresh_value_loss", figure(means_.fresh_value_loss.value())},
      {"fresh_policy_loss", figure(means_.fresh_policy_loss.value())},
      {"policy_entropy", probe ? figure(probe->policy_entropy) : OrderedJson()},
      {"dead_units", probe ? figure(probe->dead_units) : OrderedJson()},
      {"gradient_norm", figure(means_.gradient_norm.value())},
      {"learning_rate", figure(means_.learning_rate.value())},
      {"game_length", figure(means_.game_length.value())},
      {"draws", figure(means_.draws.value())},
      {"wins_by_seat", wins},
      {"sample_age", figure(means_.sample_age.value())},
      {"sample_reuse", figure(since_last(&Counters::trained) / since_last(&Counters::samples))},
      {"games_per_second", figure(since_last(&Counters::games) / seconds)},
      {"samples_per_second", figure(since_last(&Counters::samples) / seconds)},
      {"sims_per_second", figure(means_.sims.sum / seconds)},
      {"memory_mb", figure(resident_megabytes())},
      {"self_play_share", figure(means_.play_seconds.sum / (seconds * threads))},
      {"learning_share", figure(learning_seconds_ / (seconds * threads))},
      {"ladder_share", figure(since_last(&Counters::ladder_seconds) / seconds)},
  };
  if (ladder_) {
    line["ladder"] = OrderedJson::array();
    for (const Ladder::Rung& rung : ladder_->rungs) {
      line["ladder"].push_back({{"opponent", rung.opponent},
                                {"games", rung.games},
                                {"score", figure(rung.score)},
                                {"score_error", figure(rung.score_error)}});
    }
    line["best"] = ladder_->promoted;
    if (!ladder_->warning.empty()) line["warning"] = ladder_->warning;
  }
  for (const auto& [key, before, after] : changes_) {
    line["changed"].push_back({{"key", key}, {"from", before}, {"to", after}});
  }
  append_to_file(path_, line.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + '\n');

  last_ = now;
  means_ = {};
  learning_seconds_ = 0;
  ladder_.reset();
  changes_.clear();
}

}  // namespace outback
