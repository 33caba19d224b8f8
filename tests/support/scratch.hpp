#pragma once

#include <filesystem>
#include <string>

namespace outback::test {

namespace fs = std::filesystem;

// A folder that is deleted with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(std::string_view name) const { return (root_ / name).string(); }
  std::string write(std::string_view name, std::string_view contents) const;

 private:
  fs::path root_;
};

std::string contents(const fs::path& path);

}  // namespace outback::test
