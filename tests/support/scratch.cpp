#include "support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace outback::test {

Scratch::Scratch() {
  std::string pattern = (fs::temp_directory_path() / "outback-test-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("no scratch folder");
  root_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  fs::remove(root_ / name);  // to overwrite it would have ext4 wait for the disk
  std::ofstream(root_ / name, std::ios::binary) << contents;
  return *this / name;
}

std::string contents(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace outback::test
