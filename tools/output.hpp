#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace outback::cli {

using Json = nlohmann::ordered_json;

// A measured number to eight figures, or null if it is unknown.
Json figure(std::optional<double> value);

// On one line, with any bytes that are not UTF-8 replaced.
std::string json_text(const Json& object);

// Whether standard output is a terminal that should be given colour.
bool wants_colour();

// These write whole lines to standard output, and flush.
void print(const Json& object);
void print_text(std::string_view lines);
// These write a line to standard error, clear of any progress bar.
void notice(std::string_view text);
void warn(std::string_view text);

// 1234567 as "1,234,567", and as "1.23M".
std::string with_commas(std::int64_t number);
std::string abbreviated(double number);
// "45s", "3m05s", "2h10m".
std::string duration_text(double seconds);
// A format such as "{:.1f}" applied to the value, or "-" if it is unknown.
std::string or_dash(std::optional<double> value, std::string_view format, double scale = 1);

// Columns of text. `alignment` has an l or an r for each; the last goes for any more.
std::string table_text(const std::vector<std::vector<std::string>>& rows,
                       std::string_view alignment);

}  // namespace outback::cli
