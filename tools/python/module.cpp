#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/vector_level.hpp"
#include "outback/engine/base/version.hpp"
#include "outback/tools/python/bindings.hpp"

NB_MODULE(_core, module) {
  using namespace outback::python;
  // Objects that are still alive when Python ends are no leak of ours.
  nb::set_leak_warnings(false);
  nb::exception<outback::InputError>(module, "InputError", PyExc_ValueError).attr("__doc__") =
      "Something that Outback was given is wrong. The message names the cause.";
  module.attr("version") = std::string(outback::version());
  module.attr("isa") = std::string(outback::vector_level());
  module.attr("most_threads") = outback::most_threads;
  nb::list names;
  for (const outback::GameEntry& game : package_games()) names.append(std::string(game.name));
  module.attr("game_names") = names;
  bind_games(module);
  bind_batches(module);
  bind_models(module);
  bind_search(module);
  bind_plan(module);
  bind_requests(module);
  bind_ugi_engine(module);
}
