#pragma once

// The files that the tests keep in the source tree.

#include <vector>

#include <nlohmann/json.hpp>

#include "outback/engine/base/text.hpp"
#include "support/scratch.hpp"

namespace outback::test {

using Json = nlohmann::json;

inline std::string source_path(std::string_view relative) {
  return (fs::path(OUTBACK_SOURCE) / relative).string();
}

inline std::vector<Json> parse_lines(std::string_view text) {
  std::vector<Json> objects;
  for (const auto line : split_lines(text)) objects.push_back(Json::parse(line));
  return objects;
}

inline std::vector<Json> json_lines(const fs::path& path) { return parse_lines(contents(path)); }

}  // namespace outback::test
