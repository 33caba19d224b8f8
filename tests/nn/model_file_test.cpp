#include "support/networks.hpp"
#include "support/sources.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;

TEST(ModelFiles, EveryKindOfDamageIsNamed) {
  const Scratch scratch;
  const Signature signature = signature_of(game_with<Connect4>());
  Model model = random_model(signature, {.width = 32});
  model.save(scratch / "good");
  EXPECT_TRUE(Model::load(scratch / "good", signature).weights == model.weights);

  const std::string good = contents(scratch / "good");
  const auto with = [&](std::string_view from, std::string_view to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a safetensors file"},
      {"not a model at all", "not a safetensors file"},
      {good.substr(0, 100), "truncated"},
      {good.substr(0, good.size() - 1), "truncated"},
      {good + "x", "bytes after"},
      {good.substr(0, good.size() - 4) + std::string(4, '\xff'), "NaN"},
      {with(R"("version":"1")", R"("version":"9")"), "upgrade"},
      {with("outback-model", "outback-shard"), "not an outback-model"},
      {with(R"("shape":[32])", R"("shape":[99])"), "does not match its size"},
      {with(R"("game":"connect4")", R"("game":"jackaroo")"), "is for 'jackaroo'"},
      {with("side*threat", "side*thrown"), "features"},
      {with(R"("feature_count":"4)", R"("feature_count":"1)"), "features"},
      {with(R"("width":"32")", R"("width":"64")"), "is needed"},
  };
  for (const auto& [bytes, reason] : cases) {
    EXPECT_THAT(refusal([&] { make_network(Model::load(scratch.write("bad", bytes), signature)); }),
                HasSubstr(reason));
  }

  model.weights["bias"] =
      Tensor::of<float>(std::array{std::numeric_limits<float>::infinity()}, {1});
  EXPECT_THROW(model.save(scratch / "good"), std::runtime_error);
  EXPECT_EQ(contents(scratch / "good"), good);
}

// A file as Python writes one: no check of ours has seen it.
std::string python_file(const Json& metadata, const Tensors& tensors) {
  Json header = Json::object();
  if (!metadata.is_null()) header["__metadata__"] = metadata;
  std::string data;
  for (const auto& [name, tensor] : tensors) {
    header[name] = {{"dtype", tensor.dtype},
                    {"shape", tensor.shape},
                    {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
    data.append(tensor.bytes.begin(), tensor.bytes.end());
  }
  const std::string text = header.dump();
  const std::uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data;
}

TEST(ModelFiles, OneSavedAgainByPythonOpensOrSaysWhatToDo) {
  const Scratch scratch;
  const Signature signature = signature_of(game_with<Connect4>());
  const TensorFile original =
      TensorFile::load(source_path("tests/fixtures/connect4-1.safetensors"), Model::format);
  const auto load = [&](const Json& metadata, const Tensors& tensors) {
    return Model::load(scratch.write("model", python_file(metadata, tensors)), signature).weights;
  };
  Json metadata = original.metadata;
  const Tensors weights = load(metadata, original.tensors);
  metadata["format"] = "pt";
  EXPECT_TRUE(load(metadata, original.tensors) == weights);
  for (const Json& stripped : {Json{{"format", "pt"}}, Json()})
    EXPECT_THAT(refusal([&] { load(stripped, original.tensors); }),
                HasSubstr("metadata=safe_open"));

  const auto bias_from = [&](const char* dtype, const std::vector<std::uint16_t>& bits) {
    Tensors tensors = original.tensors;
    tensors["bias"] = Tensor::of<std::uint16_t>(bits, {std::ssize(bits)});
    tensors["bias"].dtype = dtype;
    return load(metadata, tensors).at("bias");
  };
  EXPECT_TRUE(bias_from("F16", {0x3c00, 0xc100, 0x0001, 0x7bff}) ==
              Tensor::of<float>(std::array{1.0F, -2.5F, 0x1p-24F, 65504.0F}, {4}));
  EXPECT_TRUE(bias_from("BF16", {0x3f80, 0xc020, 0x7f00}) ==
              Tensor::of<float>(std::array{1.0F, -2.5F, 0x1p127F}, {3}));
  EXPECT_THAT(refusal([&] { bias_from("F16", {0x7c00}); }), HasSubstr("infinity"));
  EXPECT_THAT(refusal([&] { bias_from("F8_E4M3", {0}); }), HasSubstr("save weights as F32"));
  Tensors doubles = original.tensors;
  doubles["bias"] = {"F64", {1}, decltype(Tensor::bytes)(8)};
  EXPECT_THAT(refusal([&] { load(metadata, doubles); }), HasSubstr("save weights as F32"));
  metadata["version"] = "9";
  EXPECT_THAT(refusal([&] { load(metadata, original.tensors); }), HasSubstr("upgrade"));
}

}  // namespace
}  // namespace outback::test
