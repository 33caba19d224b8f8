#include "outback/engine/base/machine.hpp"

#include <unistd.h>

#ifdef __APPLE__

#include <array>
#include <climits>

#include <fcntl.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <sys/sysctl.h>

namespace outback {

std::string cpu_name() {
  std::array<char, 256> name{};
  std::size_t size = name.size();
  const int failed = ::sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0);
  return failed != 0 ? "unknown" : name.data();
}

std::filesystem::path program_path() {
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  ::_NSGetExecutablePath(path.data(), &size);
  return path.data();
}

std::optional<double> resident_megabytes() {
  mach_task_basic_info info{};
  mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
  if (::task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&info),
                  &count) != KERN_SUCCESS)
    return std::nullopt;
  return static_cast<double>(info.resident_size) / (1 << 20);
}

// Its fsync stops at the drive's cache, but is all that a network file system offers.
bool sync_to_disk(int descriptor) {
  return ::fcntl(descriptor, F_FULLFSYNC) != -1 || ::fsync(descriptor) == 0;
}

}  // namespace outback

#else

#include <algorithm>
#include <array>
#include <fstream>

#include <sched.h>

#include "outback/engine/base/text.hpp"

namespace outback {

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "unknown";
}

std::filesystem::path program_path() { return "/proc/self/exe"; }

std::optional<double> resident_megabytes() {
  double size = 0;
  double pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> size >> pages)) return std::nullopt;
  return pages * static_cast<double>(::sysconf(_SC_PAGESIZE)) / (1 << 20);
}

bool sync_to_disk(int descriptor) { return ::fsync(descriptor) == 0; }

int available_threads() {
  std::array<cpu_set_t, 8> allowed{};  // the kernel refuses a set with room for too few CPUs
  ::sched_getaffinity(0, sizeof allowed, allowed.data());
  return std::clamp(CPU_COUNT_S(sizeof allowed, allowed.data()), 1, most_threads);
}

int rank_on_this_machine() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    if (const auto rank = to_integer(environment_variable(name)))
      return static_cast<int>(std::clamp<std::int64_t>(*rank, 0, most_threads));
  }
  return 0;
}

}  // namespace outback

#endif
