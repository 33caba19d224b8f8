#pragma once

#include <filesystem>
#include <set>

#include "outback/selfplay/bots/ugi/settings.hpp"

namespace outback::ugi {

// Where the command's first word leads, as execvp() would find it. Empty if nowhere.
std::filesystem::path program_of(const UgiSettings& engine);

// The files that an engine is likely to read: those that its command and its options name, and
// those that scripts among them name or import in turn. Logs are left out.
std::set<std::filesystem::path> files_of(const UgiSettings& engine);

}  // namespace outback::ugi
