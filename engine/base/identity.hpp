#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace outback {

// What a bot, a file of openings or a folder of data is, by its content. Stored work is reused only
// for an identity that has not changed since.
struct Identity {
  // A part with this name says why nothing can be told to be the same as its owner.
  static constexpr std::string_view doubt = "unknown";

  std::string text;
  // What else its behaviour rests on, by name: files, as digests, and settings in force.
  std::map<std::string, std::string, std::less<>> parts{};

  // Adds a regular file that is not empty, under the name that it was reached by. Any other is left
  // out.
  void add_file(const std::filesystem::path& path);

  // Why work that was stored for `earlier` cannot be reused, if it cannot. Only the parts that were
  // stored count, so a file that has appeared since, such as a log, is no change.
  std::optional<std::string> change_since(const Identity& earlier) const;

  // As one string, with a line for the text and for each part, and back.
  std::string stored() const;
  static Identity from_stored(std::string_view lines);
};

// Of a file's bytes. Throws an InputError.
std::string file_digest(const std::filesystem::path& path);

}  // namespace outback
