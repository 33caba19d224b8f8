#include "outback/engine/base/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <mutex>
#include <set>
#include <system_error>

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

struct Close {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Close>;

std::string last_error() { return std::generic_category().message(errno); }

bool write_all(const File& file, std::span<const std::string_view> pieces) {
  if (!file) return false;
  for (const auto piece : pieces) {
    if (!piece.empty() && std::fwrite(piece.data(), piece.size(), 1, file.get()) != 1) return false;
  }
  return std::fflush(file.get()) == 0;
}

std::system_error write_error(const fs::path& path) {
  return {errno, std::generic_category(), "cannot write " + quote(path.string())};
}

// The descriptors of the locks that this process holds. A forked child would share them, and so
// keep a folder locked for as long as it lived.
struct HeldLocks {
  std::mutex mutex;
  std::set<int> descriptors;
};

HeldLocks& held_locks() {
  static HeldLocks* const held = [] {
    ::pthread_atfork([] { held_locks().mutex.lock(); }, [] { held_locks().mutex.unlock(); },
                     [] {
                       for (const int each : held_locks().descriptors) ::close(each);
                       held_locks().descriptors.clear();
                       held_locks().mutex.unlock();
                     });
    return new HeldLocks;  // never destroyed, since threads can outlive main()
  }();
  return *held;
}

}  // namespace

void write_file(const fs::path& path, std::span<const std::string_view> pieces) {
  const fs::path partial = path.string() + std::string(partial_suffix);
  const File file(std::fopen(partial.c_str(), "wbe"));
  if (!write_all(file, pieces) || !sync_to_disk(::fileno(file.get())) ||
      std::rename(partial.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    ::unlink(partial.c_str());
    errno = cause;
    throw write_error(path);
  }
  // The new name is only safe from a power cut once the folder is on disk too.
  if (const File folder{std::fopen(fs::absolute(path).parent_path().c_str(), "re")}) {
    sync_to_disk(::fileno(folder.get()));
  }
}

void write_file(const fs::path& path, std::string_view contents) {
  write_file(path, std::array{contents});
}

void append_to_file(const fs::path& path, std::string_view text) {
  if (!write_all(File(std::fopen(path.c_str(), "abe")), std::array{text})) throw write_error(path);
}

std::string read_text_file(const fs::path& path, std::uintmax_t limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> chunk{}; file && text.size() <= limit;) {
    text.append(chunk.data(), file.read(chunk.data(), chunk.size()).gcount());
  }
  if (text.size() > limit) refuse("{} is larger than {} bytes", quote(path.string()), limit);
  if (!file.eof()) refuse("cannot read {}: {}", quote(path.string()), last_error());
  if (text.find('\0') != std::string::npos) {
    refuse("{} is not UTF-8 text: save it as UTF-8", quote(path.string()));
  }
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse("cannot make the folder {}: {}", quote(folder.string()), error.message());
}

FolderLock::FolderLock(const fs::path& folder) {
  make_folder(folder);
  const std::scoped_lock lock(held_locks().mutex);
  descriptor_ = ::open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) refuse("cannot write in {}: {}", quote(folder.string()), last_error());
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) {
    held_locks().descriptors.insert(descriptor_);
    return;
  }
  const int cause = errno;
  ::close(descriptor_);
  if (cause == EWOULDBLOCK)
    refuse("another process is using {}: stop it, or name another folder", quote(folder.string()));
  refuse("cannot lock {} against other processes: {}. Name a folder on a file system with locks",
         quote(folder.string()), std::generic_category().message(cause));
}

FolderLock::~FolderLock() {
  const std::scoped_lock lock(held_locks().mutex);
  if (held_locks().descriptors.erase(descriptor_) == 0) return;  // this is a forked child
  ::flock(descriptor_, LOCK_UN);  // a child that has just been forked may not have closed it yet
  ::close(descriptor_);
}

}  // namespace outback
