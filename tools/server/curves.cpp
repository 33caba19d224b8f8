#include "outback/tools/server/curves.hpp"

#include <algorithm>

#include <simdjson.h>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/storage/record_file.hpp"
#include "outback/selfplay/training/metrics.hpp"

namespace outback::server {
namespace {

constexpr std::array<std::string_view, 14> columns{"seconds",
                                                   "games",
                                                   "samples",
                                                   "value_loss",
                                                   "policy_loss",
                                                   "fresh_value_loss",
                                                   "fresh_policy_loss",
                                                   "policy_entropy",
                                                   "game_length",
                                                   "games_per_second",
                                                   "samples_per_second",
                                                   "sims_per_second",
                                                   "mean_batch",
                                                   "games_in_flight"};
// The first columns are totals. The rest are measured over the time since the line before.
constexpr std::size_t total_columns = 3;
constexpr std::size_t most_own_losses = 32;

// The columns, and then the user's own losses.
using Row = std::array<std::optional<double>, columns.size() + most_own_losses>;

// Means of runs of lines. The runs double in length whenever there are too many.
class Buckets {
 public:
  void add(const Row& row, double seconds) {
    if (lines_ == most_points * span_) halve();
    if (lines_++ % span_ == 0) buckets_.emplace_back();
    Bucket& bucket = buckets_.back();
    bucket.seconds += seconds;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const double weight = i < total_columns ? 1 : seconds;
      if (row[i]) bucket.totals[i] += {weight * *row[i], weight};
    }
  }

  std::size_t lines() const { return lines_; }

  Json column(std::size_t i) const {
    const double least_seconds = i < total_columns ? 0 : hasty_seconds();
    Json values = Json::array();
    for (const auto& [seconds, totals] : buckets_)
      values.push_back(seconds < least_seconds ? Json() : figure(totals[i].sum / totals[i].weight));
    return values;
  }

 private:
  struct Total {
    double sum = 0;
    double weight = 0;

    void operator+=(Total other) { *this = {sum + other.sum, weight + other.weight}; }
  };
  struct Bucket {
    double seconds = 0;
    std::array<Total, std::tuple_size_v<Row>> totals{};
  };

  // A line that comes early, for a ladder round or a stop, is measured over too short a time.
  double hasty_seconds() const {
    double longest = 0;
    for (const Bucket& bucket : buckets_) longest = std::max(longest, bucket.seconds);
    return std::min(longest / 4, 2.0);
  }

  void halve() {
    for (std::size_t to = 0; to < most_points / 2; ++to) {
      const Bucket& next = buckets_[2 * to + 1];
      Bucket& both = buckets_[to] = buckets_[2 * to];
      both.seconds += next.seconds;
      for (std::size_t i = 0; i < both.totals.size(); ++i) both.totals[i] += next.totals[i];
    }
    buckets_.resize(most_points / 2);
    span_ *= 2;
  }

  std::vector<Bucket> buckets_;
  std::size_t lines_ = 0;
  std::size_t span_ = 1;
};

using Element = simdjson::simdjson_result<simdjson::dom::element>;

template <class T>
std::optional<T> value_in(Element element) {
  T value{};
  return element.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

// `names` grows by those that are new.
void read_own_losses(simdjson::dom::object losses, std::vector<std::string>& names, Row& row) {
  for (const auto [name, value] : losses) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (index == most_own_losses || !value.is_number()) continue;
    if (index == names.size()) names.emplace_back(name);
    row[columns.size() + index] = value;
  }
}

void read_ladder(simdjson::dom::object line, double seconds, double games, LadderCurves& ladder) {
  if (const auto changes = value_in<simdjson::dom::array>(line["changed"])) {
    for (const simdjson::dom::element change : *changes) {
      const auto key = value_in<std::string_view>(change["key"]);
      const auto before = value_in<std::string_view>(change["from"]);
      if (key && before) ladder.add_change(*key, *before);
    }
  }
  const auto rungs = value_in<simdjson::dom::array>(line["ladder"]);
  if (!rungs) return;
  for (const simdjson::dom::element rung : *rungs) {
    const auto opponent = value_in<std::string_view>(rung["opponent"]);
    const auto score = value_in<double>(rung["score"]);
    if (!opponent || !score) continue;
    ladder.add_rung(*opponent, value_in<std::string_view>(rung["content"]).value_or(""), seconds,
                    {.trained_games = games,
                     .score = *score,
                     .error = value_in<double>(rung["score_error"]),
                     .games = std::max(1.0, value_in<double>(rung["games"]).value_or(1))});
  }
  ladder.set_warning(std::optional<std::string>(value_in<std::string_view>(line["warning"])));
}

}  // namespace

Json read_curves(const std::filesystem::path& metrics, const LadderCurves::Settings& settings,
                 std::optional<double> even) {
  constexpr double clock_seconds = 0.001;  // what a line's time is rounded to
  Buckets buckets;
  LadderCurves ladder;
  std::vector<std::string> loss_names;
  Row last{};
  std::int64_t damaged = 0;
  std::optional<RecordReader> reader;
  if (std::filesystem::exists(metrics)) reader.emplace(metrics);
  for (simdjson::dom::parser parser; reader && reader->next();) {
    simdjson::dom::object line;
    Row row{};
    if (parser.parse(reader->line()).get(line) == simdjson::SUCCESS) {
      if (value_in<double>(line["version"]) > Metrics::version)
        refuse("{}: it is from a newer Outback: upgrade it", reader->context());
      for (const auto [key, value] : line) {
        const auto* column = std::ranges::find(columns, key);
        if (column != columns.end() && value.is_number()) row[column - columns.begin()] = value;
      }
    }
    if (!row[0] || !row[1]) {
      ++damaged;
      continue;
    }
    if (const auto losses = value_in<simdjson::dom::object>(line["losses"]))
      read_own_losses(*losses, loss_names, row);
    buckets.add(row, std::max(*row[0] - last[0].value_or(0), clock_seconds));
    read_ladder(line, *row[0], *row[1], ladder);
    last = row;
  }

  Json curves{{"lines", buckets.lines()}, {"damaged", damaged}, {"losses", Json::array()}};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    curves["latest"][columns[i]] = figure(last[i]);
    curves["series"][columns[i]] = buckets.column(i);
  }
  for (std::size_t i = 0; i < loss_names.size(); ++i) {
    curves["losses"].push_back(
        {{"name", loss_names[i]}, {"values", buckets.column(columns.size() + i)}});
  }
  curves.update(ladder.json(settings, even));
  return curves;
}

}  // namespace outback::server
