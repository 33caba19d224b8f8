#include "outback/selfplay/training/metrics.hpp"

#include <cmath>

#include "outback/engine/base/files.hpp"
#include "outback/engine/base/format.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/selfplay/storage/record_file.hpp"

namespace outback {
namespace {

// Six digits are plenty, and keep the lines short.
Json rounded(std::optional<double> value) { return figure(value, 6); }

}  // namespace

Metrics::Metrics(std::filesystem::path path, const Counters& resumed)
    : path_(std::move(path)), last_(resumed) {
  if (!std::filesystem::exists(path_)) return;
  // Lines from after the last save tell of work that is about to be done again.
  RecordReader reader(path_);
  for (auto before = reader.bookmark(); reader.next(); before = reader.bookmark()) {
    const auto line = nlohmann::json::parse(reader.line(), nullptr, false);
    if (line.contains("seconds") && line["seconds"].is_number() &&
        line["seconds"] > resumed.seconds) {
      reader.cut_at(before);
      return;
    }
  }
  reader.cut_at(reader.bookmark());
}

void Metrics::add_game(const GameData& game) {
  const GameRecord& record = game.record;
  if (record.result.empty()) return;  // from a damaged shard
  means_.game_length.add(static_cast<double>(record.moves.size()));
  means_.draws.add(record.ending == Ending::draw ? 1 : 0);
  means_.sims.add(static_cast<double>(game.sims));
  means_.wins.resize(record.result.size());
  for (std::size_t seat = 0; seat < record.result.size(); ++seat) {
    means_.wins[seat].add(record.result[seat] == 1 ? 1 : 0);
  }
}

void Metrics::add_play(const PlayedGame::Effort& effort, std::int64_t lead) {
  means_.play_seconds.add(effort.seconds);
  means_.play_lead.add(static_cast<double>(lead));
  means_.leaves_in_batch.sum += static_cast<double>(effort.leaves);
  means_.leaves_in_batch.weight += effort.batches;
}

bool Metrics::wants_fresh() const { return means_.fresh_value_loss.weight < 10'000; }

void Metrics::add_fresh(const Measures& measures, int samples) {
  means_.fresh_value_loss.add(measures.value_loss, samples);
  means_.fresh_policy_loss.add(measures.policy_loss, samples);
}

void Metrics::add_step(const Measures& measures, double sample_age, double learning_rate) {
  for (const auto& [name, loss] : measures.own_losses) means_.own_losses[name].add(loss);
  if (measures.own_losses.empty()) {
    means_.value_loss.add(measures.value_loss);
    means_.policy_loss.add(measures.policy_loss);
  }
  means_.gradient_norm.add(measures.gradient_norm);
  means_.sample_age.add(sample_age);
  means_.learning_rate.add(learning_rate);
}

std::string Metrics::write_line(const Counters& now, const std::optional<Measures>& probe,
                                const Usage& usage) {
  const double seconds = now.seconds - last_.seconds;
  const auto since_last = [&](auto Counters::* counter) {
    return static_cast<double>(now.*counter - last_.*counter);
  };
  const double thread_seconds = seconds * usage.threads;
  Json wins = Json::array();
  for (const Mean& seat : means_.wins) wins.push_back(rounded(seat.value()));

  Json line{
      {"version", version},
      {"seconds", std::floor(now.seconds * 1000) / 1000},
      {"games", now.games},
      {"samples", now.samples},
      {"steps", now.steps},
      {"value_loss", rounded(means_.value_loss.value())},
      {"policy_loss", rounded(means_.policy_loss.value())},
      {"fresh_value_loss", rounded(means_.fresh_value_loss.value())},
      {"fresh_policy_loss", rounded(means_.fresh_policy_loss.value())},
      {"policy_entropy", probe ? rounded(probe->policy_entropy) : Json()},
      {"dead_units", probe ? rounded(probe->dead_units) : Json()},
      {"gradient_norm", rounded(means_.gradient_norm.value())},
      {"learning_rate", rounded(means_.learning_rate.value())},
      {"game_length", rounded(means_.game_length.value())},
      {"draws", rounded(means_.draws.value())},
      {"wins_by_seat", wins},
      {"sample_age", rounded(means_.sample_age.value())},
      {"sample_reuse", rounded(since_last(&Counters::trained) / since_last(&Counters::samples))},
      {"games_per_second", rounded(since_last(&Counters::games) / seconds)},
      {"samples_per_second", rounded(since_last(&Counters::samples) / seconds)},
      {"sims_per_second", rounded(means_.sims.sum / seconds)},
      {"positions_per_second",
       rounded(means_.leaves_in_batch.value() ? means_.leaves_in_batch.sum / seconds : NAN)},
      {"memory_mb", rounded(resident_megabytes())},
      {"self_play_share", rounded(means_.play_seconds.sum / thread_seconds)},
      {"learning_share", rounded((usage.learning_seconds - learning_seconds_) / thread_seconds)},
      {"ladder_share", rounded(since_last(&Counters::ladder_seconds) / seconds)},
      {"serial_share", rounded(usage.serial_seconds / usage.cpu_seconds)},
      {"play_lead", rounded(means_.play_lead.value())},
      {"threads", usage.threads},
      {"batch", usage.batch},
      {"games_in_flight", usage.games_in_flight},
      // A network that is asked in line has no batches to count.
      {"mean_batch",
       rounded(means_.leaves_in_batch.value().value_or(usage.games_in_flight > 0 ? 1 : NAN))},
  };
  for (const auto& [name, loss] : means_.own_losses) line["losses"][name] = rounded(loss.value());
  if (ladder_) {
    line["ladder"] = Json::array();
    for (const Rung& rung : ladder_->rungs) {
      line["ladder"].push_back({{"opponent", rung.opponent},
                                {"games", rung.games},
                                {"score", rounded(rung.score)},
                                {"score_error", rounded(rung.score_error)}});
      if (!rung.content.empty()) line["ladder"].back()["content"] = rung.content;
    }
    line["best"] = ladder_->promoted;
    if (!ladder_->warning.empty()) line["warning"] = ladder_->warning;
  }
  for (const auto& [key, before, after] : changes_) {
    line["changed"].push_back({{"key", key}, {"from", before}, {"to", after}});
  }
  std::string text = json_text(line);
  append_to_file(path_, text + '\n');

  last_ = now;
  means_ = {};
  learning_seconds_ = usage.learning_seconds;
  ladder_.reset();
  changes_.clear();
  return text;
}

}  // namespace outback
