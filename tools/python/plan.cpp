#include "outback/engine/base/machine.hpp"
#include "outback/selfplay/games/race_plan.hpp"
#include "outback/tools/python/call.hpp"

namespace outback::python {
namespace {

// The package has checked each number's range.
std::string plan_as_json(const Rules& rules, const AnyEpisode& given,
                         const std::optional<std::string>& time, std::optional<std::int64_t> width,
                         std::optional<int> threads, std::size_t megabytes, std::uint64_t seed) {
  Call call;
  PlanLimits limits{
      .width = width, .stop = &call.stop, .memory_bytes = megabytes << 20, .seed = seed};
  if (time) limits.ms = 1000 * parse_duration("time", *time);
  // A copy, since another thread could play on in the state itself.
  const auto episode = given.snapshot(std::nullopt);
  RacePlan plan;
  call.run([&] {
    plan = plan_race(*rules.any, *episode, limits, threads.value_or(available_threads()));
  });
  return json_text(plan_json(plan));
}

}  // namespace

void bind_plan(nb::module_& module) {
  module.attr("widest_beam") = widest_beam;
  module.attr("most_megabytes") = most_megabytes;
  module.def("plan", plan_as_json, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace outback::python
