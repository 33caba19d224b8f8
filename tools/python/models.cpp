#include "outback/tools/python/models.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/backends/math_threads.hpp"
#include "outback/nn/models/shipped.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/tools/python/array.hpp"
#include "outback/tools/python/batches.hpp"

namespace outback::python {
namespace {

Model load_model(const Rules& rules, const std::optional<std::string>& path, bool latest) {
  if (path)
    return Model::load(find_model(*path, latest ? RunNetwork::latest : RunNetwork::named),
                       rules.facts().signature);
  auto model = shipped_model(rules.facts().signature);
  if (!model) refuse("no agent comes with {}: train one, and give its path", rules.facts().spec);
  return std::move(*model);
}

LoadedNetwork loaded(Model model) {
  const WithoutGil no_gil;
  auto network = make_network(model);
  return {std::move(model), std::move(network)};
}

Format format_of(bool is_saved_run) { return is_saved_run ? saved_run_format : Model::format; }

// As an evaluator answers: logits by action, and values by seat from the mover's.
nb::tuple evaluate_all(const LoadedNetwork& self, const Rules& rules,
                       const std::vector<const AnyEpisode*>& episodes) {
  const int seats = rules.facts().seats;
  const EncodedPositions positions(rules, episodes, self.network->traits.history);
  Array<float> logits(episodes.size(), {rules.arrays->layout().actions},
                      -std::numeric_limits<float>::infinity());
  Array<float> values(episodes.size(), {seats});
  if (!episodes.empty()) {
    const WithoutGil no_gil;
    self.network->evaluate(positions.questions);
  }
  for (std::size_t row = 0; row < episodes.size(); ++row) {
    const auto& [query, answer] = positions.stored[row];
    for (std::size_t move = 0; move < answer.logits.size(); ++move)
      logits.row(row)[query.dense.actions[move]] = answer.logits[move];
    for (int place = 0; place < seats; ++place)
      values.row(row)[place] = answer.values[(query.viewer + place) % seats];
  }
  return nb::make_tuple(to_numpy(logits), to_numpy(values));
}

}  // namespace

PlainTensors plain(const Tensors& tensors) {
  PlainTensors made;
  for (const auto& [name, tensor] : tensors)
    made[name] = {tensor.dtype, tensor.shape, nb::bytes(tensor.bytes.data(), tensor.bytes.size())};
  return made;
}

PlainFile plain(const TensorFile& file) {
  return {{file.metadata.begin(), file.metadata.end()}, plain(file.tensors)};
}

Tensors tensors_of(const PlainTensors& given) {
  Tensors tensors;
  for (const auto& [name, tensor] : given) {
    const auto& [dtype, shape, bytes] = tensor;
    tensors[name] = {dtype, shape, {bytes.c_str(), bytes.c_str() + bytes.size()}};
  }
  return tensors;
}

TensorFile file_of(const PlainFile& given) {
  return {{given.first.begin(), given.first.end()}, tensors_of(given.second)};
}

void bind_models(nb::module_& module) {
  nb::class_<LoadedNetwork>(module, "LoadedNetwork")
      .def_static(
          "load",
          [](const Rules& rules, const std::optional<std::string>& path, bool latest) {
            return loaded(load_model(rules, path, latest));
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def_static("of_file",
                  [](const Rules& rules, const PlainFile& file) {
                    return loaded(Model::from_file(file_of(file), rules.facts().signature));
                  })
      .def_static("of_module",
                  [](const Rules& rules, const PlainTensors& tensors) {
                    return loaded(
                        {rules.facts().signature, {.architecture = "module"}, tensors_of(tensors)});
                  })
      .def_prop_ro("architecture",
                   [](const LoadedNetwork& self) { return self.model.shape.architecture; })
      .def("hash", [](const LoadedNetwork& self) { return self.model.hash(); })
      .def("file", [](const LoadedNetwork& self) { return plain(self.model.to_file()); })
      .def("evaluate", evaluate_all);
  module.def("load_weights", [](const Rules& rules, const std::string& path, bool latest) {
    return plain(load_model(rules, path, latest).weights);
  });

  module.def("read_file", [](const std::string& path, bool is_saved_run) {
    return plain(
        in_context(quote(path), [&] { return TensorFile::load(path, format_of(is_saved_run)); }));
  });
  module.def("write_file", [](const std::string& path, bool is_saved_run, const PlainFile& file) {
    file_of(file).save(path, format_of(is_saved_run));
  });
  module.def("with_folder_locked", [](const std::string& folder, const nb::callable& action) {
    const FolderLock lock(folder);
    return action();
  });
  module.attr("libtorch") =
      std::pair(std::string(libtorch_version()), std::string(libtorch_folder()));
  module.def("set_host_libraries",
             [](const std::string& onnx_runtime, const std::string& other_torch) {
               host_libraries() = {onnx_runtime, other_torch};
             });
  module.def("use_one_math_thread", [] { MathThreads().exchange(); });
}

}  // namespace outback::python
