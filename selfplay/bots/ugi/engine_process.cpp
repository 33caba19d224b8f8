#include "outback/selfplay/bots/ugi/engine_process.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <mutex>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/bots/ugi/protocol.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback::ugi {
namespace {

constexpr std::size_t largest_transcript = std::size_t{64} << 20;
constexpr reproc::milliseconds poll_interval{10};

// By number, since a wheel's C++ runtime does not share its error categories with reproc's.
bool is_errno(const std::error_code& error, int number) { return error.value() == number; }

// reproc's child tries to close every descriptor up to the limit on open files, and refuses a huge
// limit. So that is lowered for the moment of the fork, and put back on both sides of it.
std::pair<bool, std::error_code> fork_engine(reproc::process& process,
                                             const reproc::options& options) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  const rlimit lowered{std::min<rlim_t>(files.rlim_cur, 16384), files.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &lowered);
  const auto forked = process.fork(options);
  ::setrlimit(RLIMIT_NOFILE, &files);
  return forked;
}

// In a process group of its own, an engine can be killed with all that it starts, and Ctrl-C at the
// terminal does not look like its crash.
[[noreturn]] void become(const std::vector<char*>& arguments, pid_t parent) {
  ::setpgid(0, 0);
#ifdef __linux__
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (::getppid() != parent) ::_exit(127);  // it has died already
  ::execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  ::_exit(127);
}

}  // namespace

EngineProcess::EngineProcess(const std::vector<std::string>& command) {
  // Writing to an engine that has gone must be an error, not our own end.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  std::vector<std::string> texts = command;
  std::vector<char*> arguments(texts.size() + 1);
  std::ranges::transform(texts, arguments.begin(), [](std::string& text) { return text.data(); });

  reproc::options options;
  options.redirect.err.type = reproc::redirect::pipe;
  options.nonblocking = true;
  std::packaged_task<void()> start([&, parent = ::getpid()] {
    const auto [in_child, error] = fork_engine(process_, options);
    if (error) throw std::system_error(error, "cannot start " + quote(command[0]));
    if (in_child) become(arguments, parent);
  });
  auto started = start.get_future();
  parent_ = std::jthread([task = std::move(start), needed = parent_needed_.get_future()]() mutable {
    task();
    needed.wait();
  });
  started.get();
  pid_ = process_.pid().first;
  ::setpgid(pid_, pid_);  // in case it must be killed before it has done so itself
}

EngineProcess::~EngineProcess() { kill(); }

void EngineProcess::keep_transcript(const std::filesystem::path& path) {
  if (path == transcript_path_) return;
  transcript_path_ = path;
  transcript_ = {};
  if (path.empty()) return;
  transcript_.open(path);
  if (!transcript_) throw std::runtime_error("cannot write " + quote(path.string()));
}

void EngineProcess::log(char mark, std::string_view line) {
  if (!transcript_.is_open()) return;
  transcript_ << mark << ' ' << printable(line) << '\n' << std::flush;
  if (!transcript_) throw std::runtime_error("cannot write " + quote(transcript_path_.string()));
  if (std::cmp_less(static_cast<std::streamoff>(transcript_.tellp()), largest_transcript)) return;
  transcript_ << "(the rest is left out)\n";
  transcript_.close();
}

void EngineProcess::send(std::string_view line) {
  log('>', line);
  (outgoing_ += line) += '\n';
  bytes_since_sending_ = 0;
}

std::optional<std::string> EngineProcess::Incoming::next_line() {
  const auto end = text.find('\n', searched);
  if (end == std::string::npos) {
    text.erase(0, std::exchange(taken, 0));
    searched = text.size();
    return std::nullopt;
  }
  const auto start = std::exchange(taken, searched = end + 1);
  return std::string(trim(std::string_view(text).substr(start, end - start)));
}

std::optional<std::string> EngineProcess::receive(const Deadline& deadline) {
  for (;; exchange()) {
    if (auto line = output_.next_line()) {
      log('<', *line);
      return line;
    }
    throw_if_interrupted();
    if (deadline.passed()) return std::nullopt;
  }
}

void EngineProcess::exchange() {
  write_some();
  namespace event = reproc::event;
  const int interests = event::out | event::err | (outgoing_.empty() ? 0 : event::in);
  const int events = process_.poll(interests, poll_interval).first;
  if ((events & event::err) != 0) take_errors();
  if ((events & event::out) != 0 && !read_some(reproc::stream::out, output_)) {
    crashed("closed its output");
  }
  // A program that it started may be holding the pipes open.
  if (events == 0 && has_exited()) crashed("was killed");
  if (bytes_since_sending_ > longest_line) {
    throw Forfeit(Ending::stall, formatted("it flooded its output: over {} MB with no answer",
                                           longest_line >> 20));
  }
}

void EngineProcess::write_some() {
  if (outgoing_.empty()) return;
  const auto [written, error] =
      process_.write(reinterpret_cast<const std::uint8_t*>(outgoing_.data()), outgoing_.size());
  if (is_errno(error, EPIPE)) crashed("closed its input");
  if (!error) outgoing_.erase(0, written);
}

bool EngineProcess::read_some(reproc::stream stream, Incoming& incoming) {
  std::array<std::uint8_t, 1 << 16> buffer;
  const auto [count, error] = process_.read(stream, buffer.data(), buffer.size());
  if (error) return !is_errno(error, EPIPE);
  incoming.text.append(buffer.begin(), buffer.begin() + count);
  bytes_since_sending_ += count;
  return true;
}

void EngineProcess::take_errors() {
  // The last line may lack its end.
  if (!read_some(reproc::stream::err, errors_) && !errors_.text.empty()) errors_.text += '\n';
  while (const auto line = errors_.next_line()) {
    log('!', *line);
    if (!line->empty()) last_error_ = *line;
  }
}

bool EngineProcess::has_exited() const {
  siginfo_t info{};
  return ::waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

// The group's number cannot be used again until its leader has been waited for.
int EngineProcess::kill() {
  if (status_) return *status_;
  ::kill(-pid_, SIGKILL);
  std::ignore = process_.kill();  // in case it left its group
  std::pair<int, std::error_code> waited;
  do {
    waited = process_.wait(reproc::infinite);
  } while (is_errno(waited.second, EINTR));
  return *(status_ = waited.first);
}

void EngineProcess::crashed(std::string_view symptom) {
  // If it is on its way out, its own status and its last words say more.
  for (const Deadline grace({.ms = 100}); !has_exited() && !grace.passed();) ::usleep(1000);
  const int status = kill();
  take_errors();
  take_errors();
  constexpr int signalled = 128;
  // A scheduler signals every process of a job, and this one's turn may be yet to come.
  if (status == signalled + SIGTERM || status == signalled + SIGINT) {
    for (const Deadline grace({.ms = 1000}); !grace.passed();) ::usleep(1000);
  }
  throw_if_interrupted();
  std::string reason = formatted("it exited with status {}", status);
  if (status > signalled) reason = formatted("it died of signal {}", status - signalled);
  if (status == signalled + SIGKILL) reason = formatted("it {}", symptom);
  if (!last_error_.empty()) reason += ", after writing " + quote(last_error_);
  throw Forfeit(Ending::crash, reason);
}

void EngineProcess::quit() noexcept {
  try {
    send("quit");
    write_some();
    std::ignore = process_.close(reproc::stream::in);
    for (const Deadline grace({.ms = 500}); receive(grace);) {
    }
  } catch (const std::exception&) {
    return;  // its exit reads as a crash
  }
}

}  // namespace outback::ugi
