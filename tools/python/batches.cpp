#include "outback/tools/python/batches.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/storage/shard_cycle.hpp"
#include "outback/tools/python/array.hpp"
#include "outback/tools/python/models.hpp"

namespace outback::python {
namespace {

Array<float> global_states(const Rules& rules, Batch samples,
                           std::span<Question* const> questions) {
  const int seats = rules.facts().seats;
  const DenseLayout& layout = rules.arrays->layout();
  const std::size_t size = layout.observation_size();
  Array<float> all(samples.size(), stacked(seats, layout.shape));
  for (std::size_t row = 0; row < samples.size(); ++row) {
    for (int place = 0; place < seats; ++place) {
      samples[row].samples->dense->observe(samples[row].index,
                                           (questions[row]->query.viewer + place) % seats,
                                           all.row(row).subspan(place * size, size));
    }
  }
  return all;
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
      add(*shards.game(number, alone).data);
    }
  }
  StoredSamples(const Rules& rules, const std::vector<PlainFile>& shards) : rules_(rules) {
    for (const PlainFile& shard : shards) {
      for (GameData& game : games_in_shard(*rules.any, file_of(shard))) add(std::move(game));
    }
  }
  StoredSamples(const StoredSamples&) = delete;
  StoredSamples& operator=(const StoredSamples&) = delete;
  ~StoredSamples() = default;

  std::size_t size() const { return samples_.size(); }

  nb::dict rows(const std::vector<std::size_t>& indices, const nb::object& inputs) const {
    std::vector<SampleRef> chosen;
    chosen.reserve(indices.size());
    for (const std::size_t index : indices) chosen.push_back(samples_.at(index));
    return arrays_of(rules_, chosen, inputs_from(inputs));
  }

  std::vector<PlainFile> shards() const {
    std::vector<PlainFile> files;
    ShardWriter shard;
    for (const auto& game : games_) {
      shard.add(game);
      if (shard.is_full() || game == games_.back())
        files.push_back(plain(std::exchange(shard, {}).to_file(rules_.facts().signature, "")));
    }
    return files;
  }

  std::vector<std::string> warnings;

 private:
  void add(GameData game) {
    if (game.samples.size() == 0) return;
    game.views.clear();
    rules_.arrays->add_dense_samples(*rules_.any, game);
    const auto refs =
        refer_to_all(games_.emplace_back(std::make_shared<GameData>(std::move(game)))->samples);
    samples_.insert(samples_.end(), refs.begin(), refs.end());
  }

  Rules rules_;
  std::vector<std::shared_ptr<const GameData>> games_;
  std::vector<SampleRef> samples_;
};

}  // namespace

DenseInputs inputs_from(const nb::handle& given) {
  return {nb::cast<std::vector<std::string>>(given.attr("names")),
          nb::cast<int>(given.attr("history"))};
}

EncodedPositions::EncodedPositions(const Rules& rules,
                                   const std::vector<const AnyEpisode*>& episodes, int history) {
  for (const AnyEpisode* episode : episodes) {
    Question& question = stored.emplace_back(Question{{.inputs = Query::Inputs::both}});
    rules.arrays->encode(*episode, history, question.query);
    questions.push_back(&question);
  }
}

EncodedPositions::EncodedPositions(Batch samples, const DenseInputs& inputs) {
  const bool has_features = std::ranges::count(inputs.names, "move_features") > 0;
  for (const SampleRef& sample : samples) {
    const Samples& from = *sample.samples;
    const std::size_t index = sample.index;
    const auto copy_moves = [&](const auto& column, auto& into, std::size_t each = 1) {
      into.assign(column.begin() + each * from.move_offsets[index],
                  column.begin() + each * from.move_offsets[index + 1]);
    };
    Query& query = questions.emplace_back(&stored.emplace_back())->query;
    from.dense->encode(sample.index, inputs.history, query);
    copy_moves(from.dense->actions, query.dense.actions);
    copy_moves(from.move_logits, query.move_logits);
    if (has_features) copy_moves(from.move_features, query.move_features, from.features_per_move());
    for (auto i = from.feature_offsets[index]; i < from.feature_offsets[index + 1]; ++i)
      query.features.push_back(from.features[i]);
    std::copy_n(&from.team_logits[max_seats * index], max_seats, query.team_logits.begin());
  }
}

nb::dict arrays_of(const Rules& rules, std::span<Question* const> questions,
                   const DenseInputs& inputs) {
  auto made = [&] {
    const WithoutGil no_gil;
    return inputs.arrays(rules.facts().signature, questions);
  }();
  nb::dict arrays;
  for (std::size_t i = 0; i < made.size(); ++i)
    arrays[inputs.names[i].c_str()] =
        std::visit([](auto& array) { return to_numpy(array); }, made[i]);
  return arrays;
}

nb::dict arrays_of(const Rules& rules, Batch samples, DenseInputs inputs) {
  const std::size_t rows = samples.size();
  const int seats = rules.facts().seats;
  Array<float> policy(rows, {rules.arrays->layout().actions}, 0);
  Array<float> values(rows, {seats}, 0);
  Array<float> result(rows, {seats});
  Array<float> moves_left(rows, {});
  Array<bool> has_policy(rows, {});
  Array<bool> has_values(rows, {});
  std::optional<Array<float>> global_state;
  std::optional<EncodedPositions> positions;
  {
    const WithoutGil no_gil;
    const auto& questions = positions.emplace(samples, inputs).questions;
    if (std::erase(inputs.names, "global_state") > 0)
      global_state = global_states(rules, samples, questions);
    for (std::size_t row = 0; row < rows; ++row) {
      const auto& [from, index, has_score, has_moves] = samples[row];
      const Query& query = questions[row]->query;
      for (auto move = from->move_offsets[index]; const int action : query.dense.actions)
        policy.row(row)[action] = from->policy_targets[move++];
      for (int place = 0; place < seats; ++place) {
        const float score = from->score_targets[index * max_seats + place % rules.facts().teams];
        if (has_score) values.row(row)[place] = 2 * score - 1;
        result.row(row)[place] = from->dense->result[(query.viewer + place) % seats];
      }
      moves_left.data()[row] = static_cast<float>(from->dense->moves_left(index));
      has_policy.data()[row] = has_moves;
      has_values.data()[row] = has_score;
    }
  }
  nb::dict arrays = arrays_of(rules, positions->questions, inputs);
  arrays["policy"] = to_numpy(policy);
  arrays["values"] = to_numpy(values);
  arrays["result"] = to_numpy(result);
  arrays["moves_left"] = to_numpy(moves_left);
  arrays["has_policy"] = to_numpy(has_policy);
  arrays["has_values"] = to_numpy(has_values);
  if (global_state) arrays["global_state"] = to_numpy(*global_state);
  return arrays;
}

void bind_batches(nb::module_& module) {
  module.attr("most_history") = most_history;
  nb::class_<StoredSamples>(module, "StoredSamples")
      .def(nb::init<const Rules&, const std::string&>())
      .def(nb::init<const Rules&, const std::vector<PlainFile>&>())
      .def("shards", &StoredSamples::shards)
      .def_ro("warnings", &StoredSamples::warnings)
      .def("size", &StoredSamples::size)
      .def("rows", &StoredSamples::rows);

  module.def("batch_of", [](const Rules& rules, const std::vector<const AnyEpisode*>& episodes,
                            const nb::object& given) {
    const DenseInputs inputs = inputs_from(given);
    return arrays_of(rules, EncodedPositions(rules, episodes, inputs.history).questions, inputs);
  });
}

}  // namespace outback::python
