#include "outback/nn/backends/onnx/network.hpp"

#include <dlfcn.h>
#define ORT_API_MANUAL_INIT
#include <onnxruntime_cxx_api.h>

#include "outback/engine/base/text.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/nn/backends/onnx/graph.hpp"
#include "outback/nn/inference/dense_batch.hpp"

namespace outback::detail {
namespace {

// Its C interface is stable, so any copy will do that is as new as the header.
const OrtApi* load_api() {
  const std::string& host = host_libraries().onnx_runtime;
  void* library = ::dlopen(host.empty() ? "libonnxruntime.so.1" : host.c_str(), RTLD_LAZY);
  if (library == nullptr && !host.empty())
    refuse("ONNX Runtime cannot be loaded: {}", ::dlerror());  // NOLINT(concurrency-mt-unsafe)
  const auto entry = reinterpret_cast<decltype(&OrtGetApiBase)>(
      library == nullptr ? nullptr : ::dlsym(library, "OrtGetApiBase"));
  if (const OrtApi* api = entry == nullptr ? nullptr : entry()->GetApi(ORT_API_VERSION)) return api;
  refuse("playing a module's graph needs ONNX Runtime: pip install 'onnxruntime>=1.{}'",
         ORT_API_VERSION);
}

const Ort::Env& environment() {
  static const Ort::Env* const shared = [] {
    Ort::InitApi(load_api());
    auto* made = new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "outback");  // it must outlive every session
    made->DisableTelemetryEvents();
    return made;
  }();
  return *shared;
}

Ort::Session open_session(const Model& model, const std::string& device) {
  const Ort::Env& loaded = environment();
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);  // the games fill the threads
  options.DisableMemPattern();      // it would keep a plan for every size of batch
  options.AddConfigEntry("session.load_model_format", "ONNX");
  if (device != "cpu") {
    Ort::CUDAProviderOptions cuda;
    cuda.Update({{"device_id", device.substr(device.find(':') + 1)}});
    options.AppendExecutionProvider_CUDA_V2(*cuda);
  }
  const std::string graph = graph_with_weights(model.weights);
  return {loaded, graph.data(), graph.size(), options};
}

std::span<float> floats_of(Ort::Value& value) {
  return {value.GetTensorMutableData<float>(), value.GetTensorTypeAndShapeInfo().GetElementCount()};
}

DenseInputs inputs_of(const Ort::Session& session) {
  DenseInputs inputs{session.GetInputNames()};
  const auto found = std::ranges::find(inputs.names, "history");
  if (found == inputs.names.end()) return inputs;
  const auto type = session.GetInputTypeInfo(found - inputs.names.begin());
  const Dimensions shape = type.GetTensorTypeAndShapeInfo().GetShape();
  if (shape.size() < 2 || shape[1] < 1 || shape[1] > most_history)
    refuse("its graph must read from 1 to {} earlier positions", most_history);
  inputs.history = static_cast<int>(shape[1]);
  return inputs;
}

class OnnxNetwork final : public Network {
 public:
  OnnxNetwork(Signature signature, Ort::Session session, DenseInputs inputs,
              const std::string& device)
      : Network(traits_on(device, inputs.encoding(), inputs.history)),
        signature_(std::move(signature)),
        session_(std::move(session)),
        inputs_(std::move(inputs)) {
    Question blank;  // so that a wrong graph is refused before any game
    blank.query.dense.observation.resize(signature_.dense.observation_size());
    run(std::array{&blank, &blank});
  }

  void evaluate(std::span<Question* const> questions) const override {
    auto outputs = run(questions);
    in_context("the model's answer", [&] {
      take_dense_answers(questions, floats_of(outputs[0]), floats_of(outputs[1]));
    });
  }

 private:
  std::vector<Ort::Value> run(std::span<Question* const> questions) const try {
    const std::int64_t rows = std::ssize(questions);
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
    auto arrays = inputs_.arrays(signature_, questions);
    std::vector<Ort::Value> inputs;
    std::vector<const char*> input_names;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      input_names.push_back(inputs_.names[i].c_str());
      inputs.push_back(std::visit(
          [&](auto& array) {
            return Ort::Value::CreateTensor(memory, array.data(), array.all().size(),
                                            array.shape().data(), array.shape().size());
          },
          arrays[i]));
    }

    constexpr std::array output_names{"logits", "values"};
    auto outputs = session_.Run(Ort::RunOptions(nullptr), input_names.data(), inputs.data(),
                                inputs.size(), output_names.data(), output_names.size());
    const std::array columns{signature_.dense.actions, signature_.seats};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto type = outputs[i].GetTensorTypeAndShapeInfo();
      if (type.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
          type.GetShape() != Dimensions{rows, columns[i]})
        refuse("its graph's {} must be floats of the shape ({}, {})", output_names[i], rows,
               columns[i]);
    }
    return outputs;
  } catch (const Ort::Exception& error) {
    refuse("its graph does not run: {}", printable(error.what()));
  }

  Signature signature_;
  mutable Ort::Session session_;  // any number of threads may run it
  DenseInputs inputs_;
};

}  // namespace
}  // namespace outback::detail

std::shared_ptr<const outback::Network> outback::make_onnx_network(const Model& model,
                                                                   const std::string& device) try {
  auto session = detail::open_session(model, device);
  auto inputs = detail::inputs_of(session);
  return std::make_shared<detail::OnnxNetwork>(model.signature, std::move(session),
                                               std::move(inputs), device);
} catch (const Ort::Exception& error) {
  refuse("ONNX Runtime cannot load its graph on {}{}: {}", device,
         device == "cpu" ? "" : ", for which it must be the package onnxruntime-gpu",
         printable(error.what()));
}
