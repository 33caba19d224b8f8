// A portable build's program, which runs the real one from the module for this CPU.

#include "outback/engine/base/failure.hpp"
#include "outback/engine/base/level_choice.hpp"

int main(int argc, char** argv) {
  try {
    return reinterpret_cast<int (*)(int, char**)>(outback::load_best_level("program", "main"))(
        argc, argv);
  } catch (const std::exception& error) {
    return outback::report_failure(error);
  }
}
