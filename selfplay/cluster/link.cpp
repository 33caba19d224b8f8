#include "outback/selfplay/cluster/link.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/nn/module.hpp"
#include "outback/selfplay/jobs.hpp"

namespace outback::cluster {
namespace {

std::optional<std::int64_t> variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread has started
  return value == nullptr ? std::nullopt : to_integer(value);
}

// Open MPI's mpirun and MPICH's say how many ranks there are. Slurm's srun does so beside PMIx's
// own variable, which gives only the rank.
bool is_one_of_several() {
  const auto slurm = variable("PMIX_RANK") ? variable("SLURM_STEP_NUM_TASKS") : std::nullopt;
  return variable("OMPI_COMM_WORLD_SIZE")
             .value_or(variable("PMI_SIZE").value_or(slurm.value_or(1))) > 1;
}

}  // namespace

std::unique_ptr<Link> join_job() {
  if (!is_one_of_several()) return nullptr;
  if constexpr (!OUTBACK_MPI) refuse("this build has no MPI: configure it with -DOUTBACK_MPI=ON");
  std::unique_ptr<Link> link(reinterpret_cast<decltype(&outback_mpi_link)>(
      load_module("liboutback_mpi.so", "outback_mpi_link", "MPI"))());
  if (link->ranks() == 1) refuse("the launcher is not from the MPI that Outback was built with");
  return link;
}

int fair_threads(const Link& link) {
  return std::max(1, available_threads() / link.ranks_on_these_cores());
}

std::optional<Link::Arrival> wait_briefly(Link& link) {
  auto arrival = link.receive();
  if (!arrival) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return arrival;
}

}  // namespace outback::cluster
