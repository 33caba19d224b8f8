#include "outback/engine/base/spec.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

// The one key whose value is all the rest of the text.
constexpr std::string_view command_key = "cmd";

// What follows a dot is another program's name for something, and keeps its case.
std::string normal_key(std::string_view key) {
  const auto dot = std::min(key.find('.'), key.size());
  return lowercase(key.substr(0, dot)) + std::string(key.substr(dot));
}

bool accepts(const Key& key, std::string_view given) {
  const auto dot = key.name.find('.');
  if (dot == std::string_view::npos) return key.name == given;
  return given.size() > dot + 1 && given.starts_with(key.name.substr(0, dot + 1));
}

// Between quotes, two in a row stand for one, as in CSV.
std::string without_quotes(std::string_view text) {
  std::string value;
  const auto pieces = split(text, '"');
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const bool doubled = i % 2 == 0 && i > 0 && i + 1 < pieces.size() && pieces[i].empty();
    value += doubled ? "\"" : pieces[i];
  }
  return value;
}

}  // namespace

Spec::Spec(std::string_view text) {
  require_short_text(text);
  const auto colon = text.find(':');
  name_ = lowercase(trim(text.substr(0, colon)));
  if (colon == std::string_view::npos) return;
  for (auto rest = trim(text.substr(colon + 1)); !rest.empty(); rest = trim(rest)) read_entry(rest);
}

void Spec::read_entry(std::string_view& rest) {
  const auto equals = rest.find_first_of("=,");
  if (equals == std::string_view::npos || rest[equals] != '=') {
    refuse("{} is not key=value (put a value that holds a comma in double quotes)",
           quote(rest.substr(0, equals)));
  }
  std::string key = normal_key(trim(rest.substr(0, equals)));
  if (find(key)) refuse("the key {} is given twice", quote(key));
  rest = trim(rest.substr(equals + 1));

  std::string value;
  if (key == command_key) {
    value = std::exchange(rest, {});
  } else {
    bool in_quotes = false;
    std::size_t end = 0;
    for (; end < rest.size() && (in_quotes || rest[end] != ','); ++end) {
      in_quotes ^= rest[end] == '"';
    }
    if (in_quotes) refuse("the value of {} has no closing quote", quote(key));
    value = without_quotes(trim(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  if (value.empty()) refuse("the key {} has no value", quote(key));
  entries_.emplace_back(std::move(key), std::move(value));
}

std::string Spec::text() const {
  std::vector<std::string> parts;
  for (const auto& [key, value] : entries_) {
    if (key == command_key) continue;
    const bool plain = value.find_first_of(",+\"") == std::string::npos && trim(value) == value;
    parts.push_back(
        formatted("{0}={1}{2}{1}", key, plain ? "" : "\"", join(split(value, '"'), "\"\"")));
  }
  if (const auto command = find(command_key)) {
    parts.push_back(formatted("{}={}", command_key, *command));
  }
  return parts.empty() ? name_ : name_ + ":" + join(parts, ",");
}

void Spec::check_keys(std::span<const Key> keys) const {
  for (const auto& entry : entries_) {
    if (std::ranges::any_of(keys, [&](const Key& key) { return accepts(key, entry.first); })) {
      continue;
    }
    if (keys.empty()) refuse("unknown key {}: {} takes no keys", quote(entry.first), name_);
    std::vector<std::string_view> names;
    for (const Key& key : keys) names.push_back(key.name);
    refuse("unknown key {}: {} takes {}", quote(entry.first), name_, join(names, ", "));
  }
}

void Spec::set(std::string_view key, std::string value) {
  erase(key);
  entries_.emplace_back(key, std::move(value));
}

void Spec::erase(std::string_view key) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == key; });
}

std::optional<std::string> Spec::find(std::string_view key) const {
  const auto entry = std::ranges::find(entries_, key, &Entry::first);
  if (entry == entries_.end()) return std::nullopt;
  return entry->second;
}

std::optional<std::int64_t> Spec::integer(std::string_view key, std::int64_t low,
                                          std::int64_t high) const {
  const auto value = find(key);
  if (!value) return std::nullopt;
  return parse_integer(key, *value, low, high);
}

std::optional<double> Spec::real(std::string_view key, double low, double high) const {
  const auto value = find(key);
  if (!value) return std::nullopt;
  return parse_real(key, *value, low, high);
}

std::optional<int> Spec::choice(std::string_view key,
                                std::span<const std::string_view> choices) const {
  const auto value = find(key);
  if (!value) return std::nullopt;
  const auto chosen = std::ranges::find(choices, lowercase(*value));
  if (chosen == choices.end()) {
    refuse("{} must be one of {}, not {}", key, join(choices, ", "), quote(*value));
  }
  return static_cast<int>(chosen - choices.begin());
}

std::vector<std::string_view> split_partners(std::string_view text) {
  std::vector<std::string_view> specs;
  std::size_t spec_start = 0;
  std::size_t key_start = 0;
  bool in_quotes = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    in_quotes ^= c == '"';
    if (in_quotes) continue;
    if (c == '=' && lowercase(trim(text.substr(key_start, i - key_start))) == command_key) break;
    if (c == '+') {
      specs.push_back(text.substr(spec_start, i - spec_start));
      spec_start = i + 1;
    }
    if (c == ':' || c == ',' || c == '+' || c == '=') key_start = i + 1;
  }
  specs.push_back(text.substr(spec_start));
  return specs;
}

}  // namespace outback
