#include "outback/tools/cli.hpp"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>
#include <numeric>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fcntl.h>
#include <hwy/targets.h>
#include <unistd.h>

#include "outback/selfplay/cluster/crew.hpp"
#include "outback/selfplay/cluster/hand.hpp"
#include "outback/tools/commands/commands.hpp"
#include "outback/tools/output.hpp"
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

void handle_signals() {
  empty_input = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  struct sigaction action{};
  action.sa_handler = on_signal;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // A file size limit is then an error from write(), like a full disk.
  action.sa_handler = SIG_IGN;
  ::sigaction(SIGXFSZ, &action, nullptr);
}

void declare(const Command& command, CLI::App& app) {
  CLI::App* sub = app.add_subcommand(std::string(command.name), std::string(command.summary));
  sub->footer(formatted("Example:\n  {}", command.example));
  std::vector<Option> options = command.options;
  options.insert(options.end(),
                 {
                     {"--json", "Print one JSON object a line, and nothing else"},
                     {"--seed", "Fixes every random choice (default: 1)", "N"},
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

// What every rank must agree on. A revision would not tell apart two builds of a user's own game.
std::string job_identity(int argc, char** argv) {
  std::ostringstream program;
  program << std::ifstream("/proc/self/exe", std::ios::binary).rdbuf();
  return formatted("program:{:016x} {}", std::hash<std::string_view>()(program.view()),
                   join(std::span(argv + 1, argv + argc), " "));
}

int run_with_crew(const Command& command, const Arguments& arguments, const std::string& identity) {
  cluster::Crew& crew = *arguments.crew();
  crew.muster(identity,
              arguments.has("--threads") ? std::optional(arguments.threads()) : std::nullopt);
  const int status = command.run(arguments);
  const auto games = crew.games_played();
  const auto [fewest, most] = std::ranges::minmax(games);
  notice(formatted("the ranks other than 0 played {} games, from {} to {} each",
                   with_commas(std::reduce(games.begin(), games.end())), with_commas(fewest),
                   with_commas(most)));
  return status;
}

int dispatch(int argc, char** argv, std::span<const GameEntry> games,
             std::optional<cluster::Crew>& crew) {
  const std::vector<Command> commands = all_commands();
  const auto command =
      std::ranges::find(commands, std::string_view(argc > 1 ? argv[1] : ""), &Command::name);
  // Before anything is parsed, so that only rank 0 reports a mistake.
  if (command != commands.end() && command->ranks == Ranks::share_the_work) {
    auto link = cluster::join_job();
    if (link && link->rank() > 0) {
      cluster::work_as_hand(*link, games, job_identity(argc, argv));
      return exit_done;
    }
    if (link) crew.emplace(std::move(link));
  }

  CLI::App app("Outback trains game-playing agents by self-play, and measures them.", "outback");
  app.footer("Example:\n  outback train billabong --out runs/first --time 2m");
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version",
                       formatted("outback {} ({})\nbuilt for {}, with {}", version(), revision(),
                                 hwy::TargetName(HWY_STATIC_TARGET), built_in()));
  app.require_subcommand(0, 1);
  std::vector<std::string_view> names;
  for (const Command& each : commands) {
    declare(each, app);
    names.push_back(each.name);
  }
  if (argc > 1 && argv[1][0] != '-' && command == commands.end()) {
    refuse("unknown command {}: the commands are {}", quote(argv[1]), join(names, ", "));
  }

  try {
    app.parse(argc, argv);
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
  Arguments::Values values;
  for (const CLI::Option* option : sub.get_options()) {
    if (option->count() > 0) values[option->get_name()] = option->results();
  }
  const Command& chosen = *std::ranges::find(commands, sub.get_name(), &Command::name);
  const Arguments arguments(std::move(values), games, crew ? &*crew : nullptr);
  return crew ? run_with_crew(chosen, arguments, job_identity(argc, argv)) : chosen.run(arguments);
}

}  // namespace

int run_cli(int argc, char** argv, std::span<const GameEntry> games) {
  handle_signals();
  std::optional<cluster::Crew> crew;  // here, so that an error is shown before the job winds down
  try {
    const int status = dispatch(argc, argv, games, crew);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return interrupt_requested ? exit_interrupted : status;
  } catch (const Interrupted&) {
    return exit_interrupted;
  } catch (const std::bad_alloc&) {
    std::cerr
        << "outback: out of memory: try fewer threads, or a smaller mb, network or replay window\n";
    return exit_failure;
  } catch (const std::exception& error) {
    std::cerr << "outback: " << error.what() << '\n';
    return dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_failure;
  }
}

}  // namespace outback
