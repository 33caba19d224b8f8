#include "outback/selfplay/training/saved_run.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

constexpr std::string_view bound_prefix = "ladder bound: ";
constexpr std::string_view input_prefix = "input: ";

}  // namespace

void SavedRun::save(const std::filesystem::path& path) const {
  const auto text = [](auto number) { return formatted("{}", number); };
  TensorFile file{{{"settings", settings},
                   {"seconds", text(counters.seconds)},
                   {"games", text(counters.games)},
                   {"samples", text(counters.samples)},
                   {"steps", text(counters.steps)},
                   {"trained", text(counters.trained)},
                   {"ladder_seconds", text(counters.ladder_seconds)},
                   {"credit", text(progress.credit)},
                   {"unscaled_steps", text(progress.unscaled_steps)},
                   {"window_first_game", text(window_first_game)},
                   {"ladder_rounds", text(ladder.rounds)}},
                  learner};
  signature.write(file);
  parent.write(file);
  if (!source.data.empty()) {
    file.metadata["data"] = source.data;
    file.metadata["data_first_game"] = text(source.first_game);
  }
  for (const auto& [opponent, score] : ladder.lower_bounds) {
    file.metadata[std::string(bound_prefix) + opponent] = text(score);
  }
  for (const auto& [key, identity] : inputs)
    file.metadata[std::string(input_prefix) + key] = identity.stored();
  file.save(path, oldest_format_for(learner, format));
}

SavedRun SavedRun::load(const std::filesystem::path& path) {
  return in_context("the saved run " + quote(path.string()), [&] {
    TensorFile file = TensorFile::load(path, format);
    SavedRun run{
        .signature = Signature::read(file),
        .settings = file.text("settings"),
        .counters = {.seconds = file.real("seconds"),
                     .games = file.integer("games"),
                     .samples = file.integer("samples"),
                     .steps = file.integer("steps"),
                     .trained = file.integer("trained"),
                     .ladder_seconds = file.real("ladder_seconds")},
        .progress = {file.real("credit"),
                     file.integer(file.metadata.contains("unscaled_steps") ? "unscaled_steps"
                                                                           : "steps")},
        .window_first_game = file.integer("window_first_game"),
        .source = {},
        .ladder = {},
        .parent = Model::Parent::read(file),
        .learner = std::move(file.tensors)};
    if (file.metadata.contains("data"))
      run.source = {file.text("data"), file.integer("data_first_game")};
    if (file.metadata.contains("ladder_rounds")) run.ladder.rounds = file.integer("ladder_rounds");
    for (const auto& [key, value] : file.metadata) {
      if (key.starts_with(input_prefix))
        run.inputs[key.substr(input_prefix.size())] = Identity::from_stored(value);
      if (!key.starts_with(bound_prefix)) continue;
      run.ladder.lower_bounds[key.substr(bound_prefix.size())] = file.real(key);
    }
    return run;
  });
}

}  // namespace outback
