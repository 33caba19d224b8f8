#include "outback/selfplay/bots/ugi/engine_files.hpp"

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"

namespace outback::ugi {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code none;
  return fs::is_regular_file(path, none);
}

class FileSearch {
 public:
  void follow(const fs::path& named) {
    constexpr std::size_t most_files = 1000;
    constexpr std::uintmax_t largest_script = 1 << 20;
    const fs::path path = named.lexically_normal();
    if (found.size() == most_files || path.extension() == ".log" || !is_file(path) ||
        !found.insert(path).second) {
      return;
    }
    try {
      follow_words(read_text_file(path, largest_script), path.parent_path());
    } catch (const InputError&) {
      return;  // it is no script
    }
  }

  // Each word may be a path from here or from `folder`, or the name of a Python module.
  void follow_words(std::string text, const fs::path& folder) {
    const auto ends_word = [](unsigned char c) {
      return c < 0x80 && std::isalnum(c) == 0 &&
             std::string_view("_./-").find(c) == std::string::npos;
    };
    std::ranges::replace_if(text, ends_word, ' ');
    const auto all = words(text);
    for (const std::string_view word : std::set(all.begin(), all.end())) {
      follow(word);
      follow(folder / fs::path(word).relative_path());
      std::string module(word.substr(std::min(word.find_first_not_of('.'), word.size())));
      std::ranges::replace(module, '.', '/');
      for (const char* ending : {".py", "/__init__.py", "/__main__.py"}) {
        for (const fs::path& root : {folder, folder.parent_path()})
          follow(root / (module + ending));
      }
    }
  }

  std::set<fs::path> found;
};

}  // namespace

fs::path program_of(const UgiSettings& engine) {
  const std::string& name = engine.command[0];
  const char* folders = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  if (name.find('/') != std::string::npos) return is_file(name) ? name : "";
  for (const auto folder : split(folders != nullptr ? folders : "/bin:/usr/bin", ':')) {
    fs::path path = fs::path(folder) / name;
    if (is_file(path) && ::access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

std::set<fs::path> files_of(const UgiSettings& engine) {
  std::vector<std::string> arguments = engine.command;
  arguments[0] = program_of(engine);
  for (const auto& [name, value] : engine.options) arguments.push_back(value);
  FileSearch search;
  for (const std::string& argument : arguments) {
    search.follow(argument);
    search.follow(argument.substr(argument.find('=') + 1));
    search.follow_words(argument, {});
  }
  search.found.erase(program_of(engine).lexically_normal());
  return search.found;
}

}  // namespace outback::ugi
