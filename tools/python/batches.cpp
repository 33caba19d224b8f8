#include "outback/tools/python/batches.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/storage/shard_cycle.hpp"
#include "outback/tools/python/array.hpp"

namespace outback::python {
namespace {

// What every batch has.
struct Seen {
  Seen(const Rules& rules, std::size_t rows)
      : observation(rows, rules.arrays->layout().shape),
        action_mask(rows, {rules.arrays->layout().actions}, false),
        seat(rows, {}) {}

  void set(std::size_t row, Seat viewer, std::span<const std::int32_t> actions) {
    seat.row(row)[0] = viewer;
    for (const int action : actions) action_mask.row(row)[action] = true;
  }

  nb::dict release() {
    nb::dict arrays;
    arrays["observation"] = observation.release();
    arrays["action_mask"] = action_mask.release();
    arrays["seat"] = seat.release();
    return arrays;
  }

  Array<float> observation;
  Array<bool> action_mask;
  Array<std::int32_t> seat;
};

void scatter(std::span<const float> by_move, std::span<const std::int32_t> actions,
             std::span<float> by_action) {
  for (std::size_t move = 0; move < actions.size(); ++move)
    by_action[actions[move]] = by_move[move];
}

// Lists are padded with -1 to the batch's longest.
void add_features(const Rules& rules, std::span<const Query> queries, nb::dict& arrays) {
  const std::size_t rows = queries.size();
  std::int64_t most_features = 0;
  std::int64_t most_moves = 0;
  for (const Query& query : queries) {
    most_features = std::max<std::int64_t>(most_features, query.features.size());
    most_moves = std::max<std::int64_t>(most_moves, std::ssize(query.move_logits));
  }
  Array<std::int64_t> features(rows, {most_features}, -1);
  Array<std::int64_t> move_actions(rows, {most_moves}, -1);
  Array<std::int64_t> move_features(rows, {most_moves, rules.facts().signature.move_blocks()}, -1);
  Array<float> head_start(rows, {rules.arrays->layout().actions}, 0);
  Array<float> team_head_start(rows, {rules.facts().teams});
  for (std::size_t row = 0; row < rows; ++row) {
    const Query& query = queries[row];
    std::ranges::copy(query.features, features.row(row).begin());
    std::ranges::copy(query.dense.actions, move_actions.row(row).begin());
    std::ranges::copy(query.move_features, move_features.row(row).begin());
    scatter(query.move_logits, query.dense.actions, head_start.row(row));
    std::copy_n(query.team_logits.begin(), rules.facts().teams, team_head_start.row(row).begin());
  }
  arrays["features"] = features.release();
  arrays["move_actions"] = move_actions.release();
  arrays["move_features"] = move_features.release();
  arrays["head_start"] = head_start.release();
  arrays["team_head_start"] = team_head_start.release();
}

// Every sample in a folder of shards.
class StoredSamples {
 public:
  StoredSamples(const Rules& rules, const std::string& folder) : rules_(rules) {
    WorkerPool alone(1);
    ShardCycle shards(*rules.any, folder,
                      [&](const std::string& text) { warnings.push_back(text); });
    for (std::int64_t number = 0; number < shards.games(); ++number) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const WithoutGil no_gil;
      GameData game = *shards.game(number, alone).data;
      rules.arrays->add_dense_samples(*rules.any, game);
      const auto refs = refer_to_all(games_.emplace_back(std::move(game.samples)));
      samples_.insert(samples_.end(), refs.begin(), refs.end());
    }
  }
  StoredSamples(const StoredSamples&) = delete;
  StoredSamples& operator=(const StoredSamples&) = delete;
  ~StoredSamples() = default;

  std::size_t size() const { return samples_.size(); }

  nb::dict rows(const std::vector<std::size_t>& indices) const {
    std::vector<SampleRef> chosen;
    chosen.reserve(indices.size());
    for (const std::size_t index : indices) chosen.push_back(samples_.at(index));
    return arrays_of(rules_, chosen);
  }

  std::vector<std::string> warnings;

 private:
  Rules rules_;
  std::deque<Samples> games_;
  std::vector<SampleRef> samples_;
};

template <class T>
bool export_as(const Tensor& tensor, nb::object& exported) {
  if (tensor.dtype != dtype_of<T>) return false;
  Array<T> array(1, tensor.shape);
  std::ranges::copy(tensor.values<T>(), array.data());
  exported = array.release()[nb::make_tuple(0, nb::ellipsis())];
  return true;
}

template <class T>
bool import_as(nb::handle array, Tensor& tensor) {
  Given<T> given;
  if (!nb::try_cast(array, given, /*convert=*/false)) return false;
  tensor = Tensor::of<T>(span_of(given), {given.shape_ptr(), given.shape_ptr() + given.ndim()});
  return true;
}

}  // namespace

nb::dict arrays_of(const Rules& rules, std::span<const Query> queries, bool with_features) {
  Seen seen(rules, queries.size());
  {
    const WithoutGil no_gil;
    for (std::size_t row = 0; row < queries.size(); ++row) {
      const Query::Dense& dense = queries[row].dense;
      std::ranges::copy(dense.observation, seen.observation.row(row).begin());
      seen.set(row, dense.viewer, dense.actions);
    }
  }
  nb::dict arrays = seen.release();
  if (with_features) add_features(rules, queries, arrays);
  return arrays;
}

nb::dict arrays_of(const Rules& rules, Batch samples) {
  const std::size_t rows = samples.size();
  const int seats = rules.facts().seats;
  Seen seen(rules, rows);
  Array<float> head_start(rows, {rules.arrays->layout().actions}, 0);
  Array<float> policy(rows, {rules.arrays->layout().actions}, 0);
  Array<float> values(rows, {seats}, 0);
  Array<bool> has_policy(rows, {});
  Array<bool> has_values(rows, {});
  {
    const WithoutGil no_gil;
    for (std::size_t row = 0; row < rows; ++row) {
      const auto& [from, index, has_score, has_moves] = samples[row];
      const std::size_t first = from->move_offsets[index];
      const auto actions =
          std::span(from->dense->actions).subspan(first, from->move_offsets[index + 1] - first);
      from->dense->observe(index, seen.observation.row(row));
      seen.set(row, from->dense->seats[index], actions);
      scatter(std::span(from->move_logits).subspan(first), actions, head_start.row(row));
      scatter(std::span(from->policy_targets).subspan(first), actions, policy.row(row));
      for (int place = 0; place < seats && has_score; ++place) {
        values.row(row)[place] =
            2 * from->score_targets[index * max_seats + place % rules.facts().teams] - 1;
      }
      has_policy.row(row)[0] = has_moves;
      has_values.row(row)[0] = has_score;
    }
  }
  nb::dict arrays = seen.release();
  arrays["head_start"] = head_start.release();
  arrays["policy"] = policy.release();
  arrays["values"] = values.release();
  arrays["has_policy"] = has_policy.release();
  arrays["has_values"] = has_values.release();
  return arrays;
}

nb::dict arrays_of(const Tensors& tensors) {
  nb::dict arrays;
  for (const auto& [name, tensor] : tensors) {
    nb::object array;
    if (export_as<float>(tensor, array) || export_as<std::int32_t>(tensor, array) ||
        export_as<std::uint8_t>(tensor, array)) {
      arrays[name.c_str()] = array;
    }
  }
  return arrays;
}

Tensors tensors_of(const nb::dict& arrays) {
  Tensors tensors;
  for (const auto& [key, array] : arrays) {
    const auto name = nb::cast<std::string>(key);
    Tensor& tensor = tensors[name];
    if (!import_as<float>(array, tensor) && !import_as<std::int32_t>(array, tensor) &&
        !import_as<std::uint8_t>(array, tensor)) {
      refuse("the tensor {} has a type that cannot be stored", name);
    }
  }
  return tensors;
}

void bind_batches(nb::module_& module) {
  nb::class_<StoredSamples>(module, "StoredSamples")
      .def(nb::init<const Rules&, const std::string&>())
      .def_ro("warnings", &StoredSamples::warnings)
      .def("size", &StoredSamples::size)
      .def("rows", &StoredSamples::rows);

  module.def("batch_of", [](const Rules& rules, const std::vector<const AnyEpisode*>& episodes) {
    std::vector<Query> queries(episodes.size(), {.inputs = Query::Inputs::both});
    for (std::size_t i = 0; i < episodes.size(); ++i)
      rules.arrays->encode(*episodes[i], queries[i]);
    return arrays_of(rules, queries, true);
  });
}

}  // namespace outback::python
