// A portable build's program, which runs the real one from the module for this CPU.

#include <iostream>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/level_choice.hpp"

int main(int argc, char** argv) {
  try {
    return reinterpret_cast<int (*)(int, char**)>(outback::load_best_level("program", "main"))(
        argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "outback: " << error.what() << '\n';
    return dynamic_cast<const outback::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
