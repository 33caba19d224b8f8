#include "outback/engine/base/identity.hpp"

#include <fstream>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/interrupt.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

std::string file_digest(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::uint64_t digest = 0;
  for (std::string chunk(1 << 20, '\0'); file;) {
    throw_if_interrupted();
    digest = XXH64(chunk.data(), file.read(chunk.data(), std::ssize(chunk)).gcount(), digest);
  }
  if (!file.eof()) refuse("cannot read {}", quote(path.string()));
  return formatted("{:016x}", digest);
}

void Identity::add_file(const std::filesystem::path& path) {
  std::error_code none;
  if (std::filesystem::file_size(path, none) == 0 || none || !std::ifstream(path)) return;
  parts["file " + printable(path.string())] = file_digest(path);
}

std::optional<std::string> Identity::change_since(const Identity& earlier) const {
  for (const Identity* each : {this, &earlier}) {
    if (const auto why = each->parts.find(doubt); why != each->parts.end())
      return "it cannot be told to be the same, since " + printable(why->second);
  }
  if (printable(text) != printable(earlier.text))
    return formatted("it was '{}', and is now '{}'", printable(earlier.text), printable(text));
  for (const auto& [name, was] : earlier.parts) {
    const auto now = parts.find(name);
    if (now == parts.end()) return formatted("its {} has gone", printable(name));
    if (now->second != was)
      return formatted("its {} was {}, and is now {}", printable(name), printable(was),
                       now->second);
  }
  return std::nullopt;
}

std::string Identity::stored() const {
  std::string lines = printable(text);
  for (const auto& [name, value] : parts) lines += formatted("\n{}\t{}", name, printable(value));
  return lines;
}

Identity Identity::from_stored(std::string_view lines) {
  const auto all = split(lines, '\n');
  Identity identity{std::string(all[0])};
  for (std::size_t i = 1; i < all.size(); ++i) {
    const auto fields = split(all[i], '\t');
    identity.parts[std::string(fields.front())] = fields.back();
  }
  return identity;
}

}  // namespace outback
