#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "outback/engine/base/toml_file.hpp"

namespace outback {

// One member of a settings object, with the name, range and help that users see.
struct Setting {
  using Texts = std::vector<std::string>;

  std::string key;
  std::variant<bool*, int*, std::int64_t*, float*, double*, std::string*, Texts*> place;
  double low;
  double high;
  std::string_view help;
  bool has_auto = false;  // which is kept as 0

  template <class T>
  bool is() const {
    return std::holds_alternative<T*>(place);
  }

  TomlEntry::Value value() const;
  // As a person types it, with no quotes.
  std::string text() const;

  // Both throw an InputError that names the key, for a wrong type or a value out of range.
  void assign(const TomlEntry::Value& given) const;
  void parse(std::string_view typed) const;
};

// Throws an InputError that names the nearest key.
const Setting& find_setting(std::span<const Setting> listed, std::string_view key);

}  // namespace outback
