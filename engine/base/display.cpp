#include "outback/engine/base/display.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string with_commas(std::int64_t number) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > (number < 0 ? 1 : 0); at -= 3) text.insert(at, ",");
  return text;
}

std::string abbreviated(double number) {
  std::string_view unit;
  for (const std::string_view larger : {"k", "M", "G", "T"}) {
    if (number < 999.5) break;
    number /= 1000;
    unit = larger;
  }
  return formatted("{:.3g}{}", number, unit);
}

std::string duration_text(double seconds) {
  const auto whole = std::llround(std::min(seconds, 1e12));
  if (whole < 60) return formatted("{}s", whole);
  if (whole < 3600) return formatted("{}m{:02}s", whole / 60, whole % 60);
  return formatted("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string count_text(std::int64_t done, std::int64_t total, std::int64_t before, double seconds) {
  return formatted("{} of {} games, {} a second", with_commas(done), with_commas(total),
                   abbreviated(static_cast<double>(done - before) / seconds));
}

std::string or_dash(std::optional<double> value, std::string_view format, double scale) {
  if (!value) return "-";
  const double scaled = *value * scale;
  return detail::vformat(format, std::make_format_args(scaled));
}

std::string table_text(const std::vector<std::vector<std::string>>& rows,
                       std::string_view alignment) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], count_characters(printable(row[i])));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - count_characters(cell), ' ');
      const bool left = alignment[std::min(i, alignment.size() - 1)] == 'l';
      (line += left ? cell + padding : padding + cell) += "  ";
    }
    (text += line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
  }
  return text;
}

}  // namespace outback
