#include "outback/selfplay/storage/run_history.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

Stage read_stage(const std::filesystem::path& path, Format format) {
  return in_context(quote(path.string()), [&] {
    const TensorFile header = TensorFile::load(path, format, false);
    const bool timed = header.metadata.contains("seconds");
    return Stage{path, header.integer("games"),
                 timed ? std::optional(header.real("seconds")) : std::nullopt};
  });
}

}  // namespace

std::vector<Stage> evenly_spaced_stages(const RunFolder& run, std::int64_t count,
                                        const Signature& signature, const Warn& warn) {
  std::vector<std::string> faults;
  std::vector<Stage> stages;
  const auto take = [&](const std::filesystem::path& path) {
    try {
      Model::load(path, signature);  // a sound header says nothing of the weights
      stages.push_back(read_stage(path, Model::format));
    } catch (const InputError& error) {
      faults.emplace_back(error.what());
    }
  };

  auto left = run.checkpoints();
  take(find_model(run.root, RunNetwork::latest));
  for (; stages.empty() && !left.empty(); left.erase(std::prev(left.end()))) {
    take(left.rbegin()->second);
  }
  if (stages.empty()) refuse("{}", faults.front());
  const std::int64_t latest = stages[0].games;
  try {
    if (std::filesystem::exists(run.state())) {
      const Stage saved = read_stage(run.state(), saved_run_format);
      if (saved.games == latest) stages[0].seconds = saved.seconds;
    }
  } catch (const InputError& error) {
    faults.emplace_back(error.what());
  }
  left.erase(left.lower_bound(latest), left.end());

  while (std::ssize(stages) < count && !left.empty()) {
    const std::int64_t target = latest * (count - std::ssize(stages)) / count;
    const auto nearest = std::ranges::min_element(
        left, {}, [&](const auto& checkpoint) { return std::abs(checkpoint.first - target); });
    take(nearest->second);
    left.erase(nearest);
  }
  for (const std::string& fault : faults) warn("skipping a damaged file: " + fault);
  std::ranges::sort(stages, {}, &Stage::games);
  return stages;
}

}  // namespace outback
