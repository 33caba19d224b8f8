#include "outback/tools/cli/cli.hpp"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include <CLI/CLI.hpp>
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "outback/engine/base/failure.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/vector_level.hpp"
#include "outback/selfplay/arena/scheduler.hpp"
#include "outback/selfplay/cluster/coordinator.hpp"
#include "outback/selfplay/cluster/worker.hpp"
#include "outback/selfplay/training/self_play/service.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/version.hpp"

namespace outback {
namespace {

using namespace cli;

std::atomic<int> empty_input = -1;

void on_signal(int /*signal*/) {
  interrupt_requested = true;
  // A read that is waiting for input, or is about to, must see its end. Closing the input would
  // free its number for a file that the next signal would then close.
  ::dup2(empty_input, STDIN_FILENO);
}

// A second Ctrl-C ends the program at once. A burst of signals from a launcher counts as one, so it
// must follow a pause. A handler could not time that: it runs late in a thread that waits for a
// disk.
[[noreturn]] void watch_for_ctrl_c(sigset_t ctrl_c, pthread_t main_thread) {
  constexpr std::chrono::milliseconds human_pause(300);
  int signal = 0;
  ::sigwait(&ctrl_c, &signal);
  interrupt_requested = true;
  // NOLINTNEXTLINE(bugprone-bad-signal-to-kill-thread,cert-pos44-c): it is handled, and ends a read
  ::pthread_kill(main_thread, SIGTERM);
  for (;;) {
    const auto last = std::chrono::steady_clock::now();
    ::sigwait(&ctrl_c, &signal);
    if (std::chrono::steady_clock::now() - last >= human_pause) ::_exit(exit_interrupted);
  }
}

void handle_signals() {
  empty_input = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  struct sigaction action{};
  action.sa_handler = on_signal;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // A closed terminal, and schedulers' warnings. One that is ignored, as under nohup, stays so.
  for (const int signal : {SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction inherited{};
    ::sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);
  }
  // A file size limit is then an error from write(), like a full disk.
  action.sa_handler = SIG_IGN;
  ::sigaction(SIGXFSZ, &action, nullptr);

  sigset_t ctrl_c;
  sigemptyset(&ctrl_c);
  sigaddset(&ctrl_c, SIGINT);
  ::pthread_sigmask(SIG_BLOCK, &ctrl_c, nullptr);  // later threads inherit this
  std::thread(watch_for_ctrl_c, ctrl_c, ::pthread_self()).detach();
}

// Each outside engine takes several, and the usual 1,024 would not do for a large machine's.
void allow_many_open_files() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 16384));
  ::setrlimit(RLIMIT_NOFILE, &files);
}

void declare(const Command& command, CLI::App& app) {
  CLI::App* sub = app.add_subcommand(std::string(command.name), std::string(command.summary));
  sub->footer(formatted("Example:\n  {}", command.example));
  std::vector<Option> options = command.options;
  options.insert(
      options.end(),
      {
          {"--json", "Print one JSON object a line, and nothing else"},
          {"--seed", "Fixes every random choice (default: 1, but fresh deals for a person)", "N"},
          {"--threads", "The most threads kept busy (default: every core)", "N"},
      });
  for (const Option& option : options) {
    const std::string name(option.name);
    const std::string help(option.help);
    CLI::Option* added = option.is_flag() ? sub->add_flag(name, help) : sub->add_option(name, help);
    added->type_name(std::string(option.value))->required(option.need == Need::required);
    if (option.need == Need::any_number) added->expected(1, -1)->allow_extra_args()->take_all();
    if (option.need == Need::repeatable) added->take_all();
  }
}

// A flag with a false value, as in --json=false, has not been given.
Arguments::Values values_given(const CLI::App& command) {
  Arguments::Values values;
  for (const CLI::Option* option : command.get_options()) {
    const bool is_flag = option->get_expected_max() == 0;
    if (option->count() > 0 && (!is_flag || option->as<bool>()))
      values[option->get_name()] = option->results();
  }
  return values;
}

// What every rank must agree on. A revision would not tell apart two builds of a user's own game,
// and a portable build's own file holds little but the choice of a level.
std::string job_identity(int argc, char** argv) {
  std::ostringstream program;
  program << std::ifstream(program_path(), std::ios::binary).rdbuf();
  return formatted("program:{:016x} {}",
                   hash_of(std::hash<std::string_view>()(program.view()), hash_text(revision())),
                   join(std::span(argv + 1, argv + argc), " "));
}

int dispatch(int argc, char** argv, std::span<const GameEntry> games,
             std::optional<cluster::Coordinator>& coordinator) {
  const std::vector<Command> commands = all_commands();
  const auto command =
      std::ranges::find(commands, std::string_view(argc > 1 ? argv[1] : ""), &Command::name);
  // Before anything is parsed, so that only rank 0 reports a mistake.
  if (command != commands.end() && command->ranks == Ranks::share_the_work) {
    auto transport = cluster::join_job();
    if (transport && transport->rank() > 0) {
      cluster::run_worker(*transport, games, std::array{match_service, self_play_service},
                          job_identity(argc, argv));
      return exit_done;
    }
    if (transport) {
      coordinator.emplace(std::move(transport));
    } else if (const auto tasks = cluster::slurm_tasks(); tasks > 1) {
      warn(formatted(
          "srun started {} tasks with no PMI, so each works alone. To share the work, give it "
          "--mpi=pmix",
          tasks));
    }
  }

  CLI::App app("Outback trains game-playing agents by self-play, and measures them.", "outback");
  app.footer("Example:\n  outback train billabong --out runs/first --time 2m");
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", formatted("outback {} ({})\nrunning {} code, with {}",
                                              version(), revision(), vector_level(), built_in()));
  app.require_subcommand(0, 1);
  std::vector<std::string_view> names;
  for (const Command& each : commands) {
    declare(each, app);
    names.push_back(each.name);
  }
  if (argc > 1 && argv[1][0] != '-' && command == commands.end()) {
    refuse("unknown command {}: the commands are {}", quote(argv[1]), join(names, ", "));
  }

  Arguments::Values values;
  try {
    app.parse(argc, argv);
    if (!app.get_subcommands().empty()) values = values_given(*app.get_subcommands()[0]);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    refuse("{}. See 'outback {}--help'", printable(error.what()),
           chosen.empty() ? "" : chosen[0]->get_name() + " ");
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return exit_bad_input;
  }

  const CLI::App& sub = *app.get_subcommands()[0];
  const Command& chosen = *std::ranges::find(commands, sub.get_name(), &Command::name);
  const Arguments arguments(std::move(values), games, coordinator ? &*coordinator : nullptr);
  if (coordinator) {
    coordinator->wait_for_workers(job_identity(argc, argv), arguments.has("--threads")
                                                                ? std::optional(arguments.threads())
                                                                : std::nullopt);
  }
  return chosen.run(arguments);
}

}  // namespace

int run_cli(int argc, char** argv, std::span<const GameEntry> games) {
  std::optional<cluster::Coordinator>
      coordinator;  // here, so that an error is shown before the job winds down
  try {
    handle_signals();
    allow_many_open_files();
    const int status = dispatch(argc, argv, games, coordinator);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return interrupt_requested ? exit_interrupted : status;
  } catch (const Interrupted&) {
    return exit_interrupted;
  } catch (const std::exception& error) {
    return report_failure(error);
  }
}

}  // namespace outback
