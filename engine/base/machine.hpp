#pragma once

// What each operating system tells in its own way.

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace outback {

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
