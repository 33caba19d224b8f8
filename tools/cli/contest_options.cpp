#include "outback/tools/cli/contest_options.hpp"

namespace outback::cli {

ContestRequest read_contest(const Arguments& arguments) {
  return {.games = arguments.integer("--games", 1, most_games),
          .seed = arguments.seed(),
          .opening = arguments.find("--opening").value_or("random"),
          .correct_luck = arguments.has(correct_luck_option.name),
          .folder = arguments.find("--out"),
          .log = arguments.find("--log").value_or(""),
          .bots = bot_options(arguments),
          .coordinator = arguments.coordinator()};
}

std::optional<Sprt> read_sprt(const Arguments& arguments) {
  const std::string model = lowercase(trim(arguments.find("--model").value_or("logistic")));
  if (model != "logistic" && model != "normalized") {
    refuse("--model must be logistic or normalized, not {}", quote(model));
  }
  const auto text = arguments.find("--sprt");
  if (!text) return std::nullopt;
  const auto bounds = split(*text, ',');
  if (bounds.size() != 2) refuse("--sprt takes two Elo figures, as in 0,10, not {}", quote(*text));
  const auto read = [](std::string_view bound) {
    return parse_real("each Elo in --sprt", trim(bound), -Sprt::largest_elo, Sprt::largest_elo);
  };
  const Sprt sprt{read(bounds[0]), read(bounds[1]),
                  model == "logistic" ? Sprt::Model::logistic : Sprt::Model::normalized};
  if (sprt.elo0 >= sprt.elo1) refuse("in --sprt E0,E1, E0 must be below E1, not {}", quote(*text));
  return sprt;
}

}  // namespace outback::cli
