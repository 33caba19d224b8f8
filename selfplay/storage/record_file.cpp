#include "outback/selfplay/storage/record_file.hpp"

#include <nlohmann/json.hpp>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/interrupt.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

// The start of a JSON object with no end. A power cut can leave zeros after it.
bool is_torn(std::string_view line) {
  const auto zeros = line.find('\0');
  const std::string_view written = line.substr(0, zeros);
  if (zeros != line.npos)
    return line.find_first_not_of('\0', zeros) == line.npos && !nlohmann::json::accept(written);
  if (!trim(written).starts_with('{')) return false;
  try {
    std::ignore = nlohmann::json::parse(written);
    return false;
  } catch (const nlohmann::json::parse_error& error) {
    return error.byte > written.size();
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

// A comment, or a title before the first record. Other text may be what is left of a record.
bool is_remark(std::string_view text, bool is_first_line) {
  return text.empty() || text.starts_with('#') || text.starts_with("//") ||
         (is_first_line && text.find_first_of(std::string_view("{}\0", 3)) == text.npos);
}

}  // namespace

RecordReader::RecordReader(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  if (std::filesystem::is_directory(path_, error)) path_ /= file_name;
  size_ = std::filesystem::file_size(path_, error);
  if (!error) file_.open(path_, std::ios::binary);
  if (!file_.is_open()) {
    refuse("cannot read {}: {}", quote(path_.string()), error ? error.message() : "no permission");
  }
}

void RecordReader::go_to(Bookmark bookmark) {
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(bookmark.bytes));
  bytes_read_ = bookmark.bytes;
  line_number_ = bookmark.lines;
  ahead_.clear();
  taken_ = 0;
}

// With its line end, if it has one.
bool RecordReader::read_line() {
  constexpr std::size_t longest_record = 256 << 20;
  constexpr std::size_t chunk = 1 << 16;
  const auto has_more = [&] {
    if (taken_ < ahead_.size()) return true;
    ahead_.resize(chunk);
    ahead_.resize(file_.read(ahead_.data(), chunk).gcount());
    if (file_.bad()) refuse("cannot read {}", quote(path_.string()));
    taken_ = 0;
    return !ahead_.empty();
  };
  for (line_.clear(); !line_.ends_with('\n') && !line_.ends_with('\r') && has_more();) {
    std::string_view rest = std::string_view(ahead_).substr(taken_);
    for (const char end : {'\n', '\r'}) rest = rest.substr(0, std::min(rest.find(end), chunk) + 1);
    line_ += rest;
    taken_ += rest.size();
    if (line_.size() > longest_record)
      refuse("{}: the next is over {} MB long", context(), longest_record >> 20);
  }
  if (line_.ends_with('\r') && has_more() && ahead_[taken_] == '\n') line_ += ahead_[taken_++];
  return !line_.empty();
}

bool RecordReader::next() {
  while (read_line()) {
    throw_if_interrupted();
    const std::size_t length = line_.size();
    const std::uintmax_t brace = bytes_read_ + line_.find('{');
    if (line_.starts_with(byte_order_mark)) line_.erase(0, byte_order_mark.size());
    if (!line_.ends_with('\n') && !line_.ends_with('\r') && is_torn(line_)) return false;
    bytes_read_ += length;
    if (is_remark(trim(line_), ++line_number_ == 1)) continue;
    offset_ = brace;
    return true;
  }
  return false;
}

void RecordReader::cut_at(Bookmark end) const {
  std::filesystem::resize_file(path_, end.bytes);
  if (end.bytes == 0) return;
  const int last = std::ifstream(path_, std::ios::binary).seekg(-1, std::ios::end).get();
  if (last != '\n' && last != '\r') append_to_file(path_, "\n");
}

std::string RecordReader::context() const {
  return formatted("{}, line {}", quote(path_.string()), line_number_);
}

}  // namespace outback
