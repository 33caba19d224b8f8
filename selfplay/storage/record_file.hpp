#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

#include "outback/selfplay/games/record.hpp"

namespace outback {

// Reads a games.jsonl, or another log of JSON lines, a line at a time. Lines may end in LF, CRLF
// or CR.
class RecordReader {
 public:
  static constexpr std::string_view file_name = "games.jsonl";

  // The file, or its folder. Throws an InputError if there is none.
  explicit RecordReader(std::filesystem::path path);

  // Between two lines, for another reader of the same file to go on from.
  struct Bookmark {
    std::uintmax_t bytes = 0;
    std::int64_t lines = 0;
  };
  Bookmark bookmark() const { return {bytes_read_, line_number_}; }
  void go_to(Bookmark bookmark);

  // Moves to the next record, past blank lines, comments and titles. A last one that a kill has
  // torn does not count.
  bool next();
  // Throws an InputError, which context() can place.
  GameRecord record(bool with_moves) const { return GameRecord::from_json(line_, with_moves); }
  const std::string& line() const { return line_; }
  std::string context() const;

  // Where the current record's opening brace is.
  std::uintmax_t offset() const { return offset_; }
  double share_read() const {
    return static_cast<double>(bytes_read_) / static_cast<double>(size_);
  }
  // Ends the file at a bookmark, with a line end, so that records can be appended to it.
  void cut_at(Bookmark end) const;

 private:
  bool read_line();

  std::filesystem::path path_;
  std::ifstream file_;
  std::uintmax_t size_ = 0;
  std::string line_;
  std::int64_t line_number_ = 0;
  std::uintmax_t bytes_read_ = 0;
  std::uintmax_t offset_ = 0;
  std::string ahead_;  // read from the file, and from `taken_` on not yet part of a line
  std::size_t taken_ = 0;
};

}  // namespace outback
