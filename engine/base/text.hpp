#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "outback/engine/base/format.hpp"

namespace outback {

// The longest position, move, game or bot that is read.
inline constexpr std::size_t max_text_length = 4096;
// Throws an InputError for anything longer.
void require_short_text(std::string_view text);

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string_view trim(std::string_view text);
// A line of a list, trimmed and less anything from a `#` on.
std::string_view without_comment(std::string_view line);
std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);

// Every field between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

// Lines may end in LF, CRLF or CR.
std::vector<std::string_view> split_lines(std::string_view text);

// Reads a line, and keeps little more of it than `limit` characters. False at the end of the input.
bool read_line(std::istream& input, std::string& line, std::size_t limit);

// The runs of non-blank characters.
std::vector<std::string_view> words(std::string_view text);

template <class Items>
std::string join(const Items& items, std::string_view separator) {
  std::string joined;
  std::string_view gap;
  for (const auto& item : items) {
    (joined += gap) += item;
    gap = separator;
  }
  return joined;
}

// The text with control characters spelled out, so that it cannot drive a terminal.
std::string printable(std::string_view text);

// A user's text for a message: printable, in quotes, and cut short if it is long.
std::string quote(std::string_view text);

std::optional<std::int64_t> to_integer(std::string_view text);

// These throw an InputError that names `what`.
std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t low,
                           std::int64_t high);
double parse_real(std::string_view what, std::string_view text, double low, double high);
// `90s`, `10m`, `2h`, `500ms` or `3d`, in seconds.
double parse_duration(std::string_view what, std::string_view text);

}  // namespace outback
