#include "outback/selfplay/training/run_history.hpp"

#include <algorithm>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/selfplay/training/saved_run.hpp"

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

std::vector<Stage> evenly_spaced_stages(const RunFolder& run, std::int64_t count) {
  Stage latest = read_stage(find_model(run.root, true), Model::format);
  if (std::filesystem::exists(run.state())) {
    const Stage saved = read_stage(run.state(), SavedRun::format);
    if (saved.games == latest.games) latest.seconds = saved.seconds;
  }
  auto left = run.checkpoints();
  left.erase(left.lower_bound(latest.games), left.end());

  std::vector<Stage> stages{latest};
  for (auto step = count - 1; step > 0 && !left.empty(); --step) {
    const std::int64_t target = latest.games * step / count;
    const auto nearest = std::ranges::min_element(
        left, {}, [&](const auto& checkpoint) { return std::abs(checkpoint.first - target); });
    stages.push_back(read_stage(nearest->second, Model::format));
    left.erase(nearest);
  }
  std::ranges::sort(stages, {}, &Stage::games);
  return stages;
}

}  // namespace outback
