#pragma once

// What each operating system tells in its own way.

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace outback {

inline constexpr int most_threads = 1024;
// The cores that this process may use.
int available_threads();
// From 0, among the ranks that an MPI launcher has started here.
int rank_on_this_machine();

std::string cpu_name();
// Of this process.
std::filesystem::path program_path();
std::optional<double> resident_megabytes();

// Empty if it is not set.
inline std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return value == nullptr ? "" : value;
}

// Returns once the drive itself has the file, or false with errno set.
bool sync_to_disk(int descriptor);

}  // namespace outback
