#include "outback/tools/cli.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>

#include <CLI/CLI.hpp>
#include <unistd.h>

#include "outback/tools/commands/commands.hpp"
#include "outback/tools/version.hpp"

namespace outback {
namespace {

using namespace cli;

void on_signal(int /*signal*/) {
  interrupt_requested = true;
  // A read that is waiting for input, or is about to, must see its end.
  ::close(STDIN_FILENO);
}

void handle_signals() {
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

int dispatch(int argc, char** argv, std::span<const GameEntry> games) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("Outback trains game-playing agents by self-play, and measures them.", "outback");
  app.footer("Example:\n  outback train billabong --out runs/first --time 2m");
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", formatted("outback {} ({})", version(), revision()));
  app.require_subcommand(0, 1);
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    declare(command, app);
    names.push_back(command.name);
  }
  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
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
  const auto command = std::ranges::find(commands, sub.get_name(), &Command::name);
  return command->run(Arguments(std::move(values), games));
}

}  // namespace

int run_cli(int argc, char** argv, std::span<const GameEntry> games) {
  handle_signals();
  try {
    const int status = dispatch(argc, argv, games);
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
