#pragma once

// Writing JSON. strict_json.hpp is for reading it.

#include <cmath>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "outback/engine/base/format.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

using Json = nlohmann::ordered_json;

// A measured number to this many digits, or null if it is unknown.
inline Json figure(std::optional<double> value, int digits = 8) {
  if (!value || !std::isfinite(*value)) return nullptr;
  return parse_real("a figure", formatted("{:.{}g}", *value, digits), -HUGE_VAL, HUGE_VAL) +
         0.0;  // never -0
}

// With any bytes that are not UTF-8 replaced. It is one line unless it is indented.
template <class AnyJson = Json>
std::string json_text(const AnyJson& value, int indent = -1) {
  return value.dump(indent, ' ', false, AnyJson::error_handler_t::replace);
}

}  // namespace outback
