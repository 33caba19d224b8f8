#include "outback/engine/jackaroo/rules.hpp"

#include <array>

#include "outback/engine/game.hpp"

namespace outback::jackaroo {
namespace {

struct Switch {
  std::string_view key;
  std::array<std::string_view, 2> values;  // off, on
  bool Rules::* on;
  int first_preset;  // each preset keeps the switches of the one before
};

constexpr std::array<std::string_view, 4> presets{"basic", "jawaker", "complex", "gulf"};
constexpr std::array<std::string_view, 3> pair_values{"any", "same", "off"};
constexpr std::array<Switch, 7> switches{{
    {"jack", {"opponent", "own"}, &Rules::jack_needs_own, 1},
    {"pass-own", {"yes", "no"}, &Rules::own_pieces_block, 1},
    {"king", {"enter", "sweep"}, &Rules::king_sweeps, 2},
    {"five", {"own", "any"}, &Rules::five_moves_any, 2},
    {"ten", {"move", "burn"}, &Rules::ten_burns, 3},
    {"discard", {"one", "hand"}, &Rules::folds, 3},
    {"deal", {"444", "445"}, &Rules::deals_five, 3},
}};

}  // namespace

Rules Rules::from(const Spec& spec) {
  Rules rules;
  const int preset = spec.choice("rules", presets).value_or(0);
  for (const Switch& option : switches) {
    const auto chosen = spec.choice(option.key, option.values);
    rules.*option.on = chosen ? *chosen == 1 : preset >= option.first_preset;
  }
  rules.pair = static_cast<Pair>(spec.choice("pair", pair_values).value_or(0));
  rules.max_turns =
      static_cast<int>(spec.integer("max-turns", 1, most_turns).value_or(rules.max_turns));
  return rules;
}

void Rules::describe(Spec& spec) const {
  for (const Switch& option : switches) {
    if (this->*option.on) spec.set(option.key, std::string(option.values[1]));
  }
  if (pair != Pair::any) spec.set("pair", std::string(pair_values[static_cast<int>(pair)]));
  if (max_turns != Rules().max_turns) spec.set("max-turns", std::to_string(max_turns));
}

}  // namespace outback::jackaroo
