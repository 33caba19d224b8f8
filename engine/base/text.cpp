#include "outback/engine/base/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <istream>
#include <utility>

#include "outback/engine/base/error.hpp"

namespace outback {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

template <class Number>
std::optional<Number> to_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

void require_short_text(std::string_view text) {
  if (text.size() > max_text_length) refuse("it is longer than {} characters", max_text_length);
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string uppercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    fields.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  fields.push_back(text);
  return fields;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return lines;
}

bool read_line(std::istream& input, std::string& line, std::size_t limit) {
  line.clear();
  for (std::array<char, 4096> chunk; !input.getline(chunk.data(), chunk.size()).bad();
       input.clear()) {
    // A full chunk reads as a failure, and gcount() counts a line end.
    if (line.size() <= limit) line.append(chunk.data(), input.gcount() - (input.good() ? 1 : 0));
    if (input.good() || input.eof()) return input.good() || !line.empty();
  }
  throw std::runtime_error("cannot read the input");
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text.substr(found.back().size()))) {
    found.push_back(text.substr(0, text.find_first_of(blanks)));
  }
  return found;
}

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are control characters too.
    if (byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80) {
      result += formatted("\\x{:02x}", static_cast<unsigned char>(text[++i]));
    } else if (byte < 0x20 || byte == 0x7f) {
      result += formatted("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 200;
  return formatted("'{}{}'", printable(text.substr(0, longest)),
                   text.size() > longest ? "..." : "");
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  return to_number<std::int64_t>(text);
}

std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t low,
                           std::int64_t high) {
  const auto number = to_integer(trim(text));
  if (!number || *number < low || *number > high) {
    refuse("{} must be a whole number from {} to {}, not {}", what, low, high, quote(text));
  }
  return *number;
}

double parse_real(std::string_view what, std::string_view text, double low, double high) {
  const auto number = to_number<double>(trim(text));
  if (number && *number >= low && *number <= high) return *number;
  refuse("{} must be a number from {:g} to {:g}, not {}", what, low, high, quote(text));
}

double parse_duration(std::string_view what, std::string_view text) {
  constexpr double day = 86400;
  constexpr std::array<std::pair<std::string_view, double>, 5> units{
      {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", day}}};
  const std::string lower = lowercase(trim(text));
  for (const auto& [unit, seconds] : units) {
    if (!lower.ends_with(unit)) continue;
    const auto count = to_number<double>(trim(lower.substr(0, lower.size() - unit.size())));
    if (count && *count > 0 && *count * seconds <= 365 * day) return *count * seconds;
  }
  refuse("{} must be a duration such as 90s, 10m or 2h, above zero and up to a year, not {}", what,
         quote(text));
}

}  // namespace outback
