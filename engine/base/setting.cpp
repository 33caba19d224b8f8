#include "outback/engine/base/setting.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

using Value = TomlEntry::Value;

bool is_auto(const Setting& setting, const Value& given) {
  const auto* text = std::get_if<std::string>(&given);
  return setting.has_auto && text != nullptr && lowercase(*text) == "auto";
}

void store(const Setting& setting, const Value& given, bool& stored) {
  const auto* text = std::get_if<std::string>(&given);
  const std::string word = lowercase(text != nullptr ? *text : toml_text(given));
  if (word != "true" && word != "false")
    refuse("{} must be true or false, not {}", setting.key, quote(word));
  stored = word == "true";
}

template <std::integral T>
void store(const Setting& setting, const Value& given, T& stored) {
  // 1e6 is a float to TOML, and a whole number to people.
  const auto* real = std::get_if<double>(&given);
  const bool whole = real != nullptr && *real == std::round(*real) && *real < 0x1p53;
  stored = static_cast<T>(parse_integer(setting.key,
                                        whole ? formatted("{:.0f}", *real) : toml_text(given),
                                        std::llround(setting.low), std::llround(setting.high)));
}

template <std::floating_point T>
void store(const Setting& setting, const Value& given, T& stored) {
  stored = static_cast<T>(parse_real(setting.key, toml_text(given), setting.low, setting.high));
}

template <class T>
void store(const Setting& setting, const Value& given, T& stored) {
  if (!std::holds_alternative<T>(given)) {
    refuse("{} must be {}, not {}", setting.key,
           setting.is<std::string>() ? "a string" : "a list of strings", quote(toml_text(given)));
  }
  stored = std::get<T>(given);
}

}  // namespace

Value Setting::value() const {
  if (has_auto && *std::get<int*>(place) == 0) return std::string("auto");
  return std::visit(
      []<class T>(const T* stored) -> Value {
        if constexpr (std::is_same_v<T, float>) {
          // So that 0.7 prints as 0.7.
          return parse_real("a setting", formatted("{}", *stored), -HUGE_VAL, HUGE_VAL);
        } else if constexpr (std::is_same_v<T, bool>) {
          return *stored;
        } else {
          return std::conditional_t<std::is_integral_v<T>, std::int64_t, T>(*stored);
        }
      },
      place);
}

std::string Setting::text() const {
  const Value held = value();
  if (const auto* word = std::get_if<std::string>(&held)) return *word;
  if (const auto* real = std::get_if<double>(&held)) return formatted("{}", *real);
  return toml_text(held);
}

void Setting::assign(const Value& given) const {
  const Value meant = is_auto(*this, given) ? Value(std::int64_t{0}) : given;
  std::visit([&](auto* stored) { store(*this, meant, *stored); }, place);
}

void Setting::parse(std::string_view typed) const {
  // A shell has usually taken the quotes off a string, so only quotes and lists are read as TOML.
  const std::string text(trim(typed));
  if (text.starts_with('[') && text.ends_with(']') && text.find_first_of("\"'") == text.npos) {
    Texts items;
    for (const auto item : split(std::string_view(text).substr(1, text.size() - 2), ',')) {
      if (!trim(item).empty()) items.emplace_back(trim(item));
    }
    assign(items);
  } else if (text.starts_with('[') || text.starts_with('"') || text.starts_with('\'')) {
    const auto entries = read_toml("value = " + text);
    if (entries.size() != 1) refuse("give one value");
    assign(entries[0].value);
  } else if (is<std::string>() || is<bool>() || is_auto(*this, text)) {
    assign(text);
  } else if (is<Texts>()) {
    assign(text.empty() ? Texts() : Texts{text});
  } else if (const auto whole = to_integer(text)) {
    assign(*whole);
  } else {
    assign(parse_real(key, text, low, high));
  }
}

const Setting& find_setting(std::span<const Setting> listed, std::string_view key) {
  const auto setting = std::ranges::find(listed, key, &Setting::key);
  if (setting != listed.end()) return *setting;
  std::vector<std::string_view> keys;
  keys.reserve(listed.size());
  for (const Setting& each : listed) keys.push_back(each.key);
  refuse("unknown setting {}: the nearest is {}", quote(key), nearest(key, keys));
}

}  // namespace outback
