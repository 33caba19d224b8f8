#include "outback/selfplay/cluster/transport.hpp"

#include <algorithm>
#include <thread>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/module.hpp"
#include "outback/engine/base/text.hpp"

namespace outback::cluster {
namespace {

std::optional<std::int64_t> variable(const char* name) {
  return to_integer(environment_variable(name));
}

// Open MPI's mpirun and MPICH's say how many ranks there are. Slurm's srun does so beside PMIx's
// own variable, which gives only the rank.
bool is_one_of_several() {
  const auto by_slurm = variable("PMIX_RANK") ? slurm_tasks() : 1;
  return variable("OMPI_COMM_WORLD_SIZE").value_or(variable("PMI_SIZE").value_or(by_slurm)) > 1;
}

}  // namespace

std::int64_t slurm_tasks() { return variable("SLURM_STEP_NUM_TASKS").value_or(1); }

std::unique_ptr<Transport> join_job() {
  if (!is_one_of_several()) return nullptr;
  if constexpr (!OUTBACK_MPI) refuse("this build has no MPI: configure it with -DOUTBACK_MPI=ON");
  std::unique_ptr<Transport> transport(reinterpret_cast<decltype(&outback_mpi_transport)>(
      load_module("mpi", "outback_mpi_transport", "MPI"))());
  if (transport->ranks() == 1)
    refuse("the launcher is not from the MPI that Outback was built with");
  return transport;
}

int fair_threads(const Transport& transport) {
  return std::max(1, available_threads() / transport.ranks_on_these_cores());
}

std::optional<Transport::Arrival> wait_briefly(Transport& transport) {
  auto arrival = transport.receive();
  if (!arrival) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return arrival;
}

}  // namespace outback::cluster
