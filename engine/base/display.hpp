#pragma once

// Numbers and tables, as people read them.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace outback {

// 1234567 as "1,234,567", and as "1.23M".
std::string with_commas(std::int64_t number);
std::string abbreviated(double number);
// "45s", "3m05s", "2h10m".
std::string duration_text(double seconds);
// "1,200 of 4,000 games, 310 a second", where `before` were done before these seconds began.
std::string count_text(std::int64_t done, std::int64_t total, std::int64_t before, double seconds);
// A format such as "{:.1f}" applied to the value, or "-" if it is unknown.
std::string or_dash(std::optional<double> value, std::string_view format, double scale = 1);
// The same, but in a word, for where a dash could be misread as a sign or as zero.
inline std::string or_unknown(std::optional<double> value, std::string_view format) {
  return value ? or_dash(value, format) : "unknown";
}

// Columns of text. `alignment` has an l or an r for each; the last goes for any more.
std::string table_text(const std::vector<std::vector<std::string>>& rows,
                       std::string_view alignment);

}  // namespace outback
