#include <algorithm>
#include <iostream>

#include "outback/selfplay/bots/human_game.hpp"
#include "outback/selfplay/games/describe.hpp"
#include "outback/tools/cli/bot_options.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"

namespace outback::cli {
namespace {

constexpr std::string_view help_text =
    "Type a move or its number, or: hint, undo, moves, board, help, quit.";

// In as many columns as fit 80 characters.
std::string numbered_list(std::span<const std::string> moves) {
  const std::size_t widest = std::ranges::max(moves, {}, &std::string::size).size();
  const std::size_t columns = std::max<std::size_t>(1, 80 / (widest + 7));
  std::vector<std::vector<std::string>> rows((moves.size() + columns - 1) / columns);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    rows[i % rows.size()].push_back(formatted("{:3}. {}", i + 1, moves[i]));
  }
  return table_text(rows, "l");
}

// The conversation with the person, in text or in JSON.
class TerminalGame {
 public:
  TerminalGame(HumanGame& human_game, bool json) : human_game_(human_game), json_(json) {}

  void run() {
    if (!json_) print_text(formatted("{}{}", introduction(), help_text));
    while (!human_game_.is_over()) {
      if (human_game_.awaits_person()) {
        if (!take_turn()) return;
      } else {
        human_game_.play_bot();
        announce(human_game_.played().back());
      }
    }
    show_board();
  }

 private:
  void say(const Json& object, std::string_view text) const {
    json_ ? print(object) : print_text(text);
  }

  std::string introduction() const {
    const Cast& cast = human_game_.game().facts().cast;
    const Seat own = human_game_.seat();
    std::string text = formatted("You are {}.", cast.names[own]);
    for (Seat seat = 0; seat < std::ssize(cast.names); ++seat) {
      if (seat == own) continue;
      text += formatted(" {}{} is {}.", cast.names[seat],
                        seat % cast.teams == own % cast.teams ? ", your partner," : "",
                        printable(human_game_.names()[seat]));
    }
    return text + '\n';
  }

  void announce(const HumanGame::Played& played) const {
    const Story& story = played.story;
    say({{"seat", played.seat}, {"move", played.move}, {"told", story.told}},
        formatted("{} ({}).{}", story.told, played.move,
                  story.ends_deal ? " New cards are dealt." : ""));
  }

  std::string advice(const Analysis& hint) const {
    std::string text = formatted(
        "{} ({}).", human_game_.view()->display().story(hint.move, human_game_.seat()).advice,
        hint.move);
    if (hint.proven && hint.proven->outcome == Proven::Outcome::win)
      return text + " That wins, whatever they do.";
    return hint.value ? formatted("{} Your chance of winning is about {:.0f}%.", text,
                                  50 * (*hint.value + 1))
                      : text;
  }

  // Where moves are themselves numbers, a second numbering would only confuse.
  bool is_numbered() const {
    return std::ranges::none_of(moves_,
                                [](const auto& move) { return to_integer(move).has_value(); });
  }

  std::string move_list() const {
    return is_numbered() ? numbered_list(moves_) : "Moves: " + join(moves_, " ");
  }

  void show_board() {
    constexpr std::size_t longest_unasked = 60;
    const auto view = human_game_.view();
    moves_.clear();
    for (auto& legal : view->legal_moves()) moves_.push_back(std::move(legal.move));
    Json object = position_json(human_game_.game(), *view);
    object["moves"] = moves_;
    std::string text = "\n" + position_picture(human_game_.game(), *view, {wants_colour()});
    if (moves_.size() > longest_unasked) {
      text += formatted("There are {} moves, such as '{}'. Type 'moves' to list them.",
                        moves_.size(), moves_.back());
    } else if (!moves_.empty()) {
      text += move_list();
    }
    say(object, text);
  }

  // False if the person has left.
  bool take_turn() {
    show_board();
    for (std::string line;;) {
      if (!json_) std::cout << "> " << std::flush;
      if (!read_line(std::cin, line, max_text_length)) return false;
      throw_if_interrupted();
      if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
      const std::string typed(without_comment(line));
      const std::string word = lowercase(typed);
      if (word == "quit" || word == "exit" || word == "q") return false;
      try {
        if (obey(typed, word)) return true;
      } catch (const InputError& error) {
        say({{"error", error.what()}}, formatted("No: {}.", error.what()));
      }
    }
  }

  // True if the position has changed.
  bool obey(const std::string& typed, const std::string& word) {
    if (word == "help" || word == "?") {
      say({{"help", help_text}}, help_text);
    } else if (word == "board") {
      show_board();
    } else if (word == "moves") {
      say({{"moves", moves_}}, move_list());
    } else if (word == "hint") {
      const Analysis hint = human_game_.hint();
      say({{"hint", hint.move}, {"value", figure(hint.value)}}, advice(hint));
    } else if (word == "undo") {
      human_game_.undo();
      return true;
    } else if (!word.empty()) {
      const bool by_number = is_numbered() && to_integer(word);
      human_game_.play(
          by_number ? moves_[parse_integer("a move's number", word, 1, std::ssize(moves_)) - 1]
                    : typed);
      announce(human_game_.played().back());
      return true;
    }
    return false;
  }

  HumanGame& human_game_;
  bool json_;
  std::vector<std::string> moves_;
};

int play_main(const Arguments& arguments) {
  const std::string position = arguments.find("--position").value_or("startpos");
  const auto game = arguments.game(position);
  const AnyGame::Facts& facts = game->facts();
  if (arguments.has("--partner") && facts.seats == facts.teams)
    refuse("--partner is for a game of teams, and in {} each seat plays alone", facts.name);
  if (arguments.has("--position") && arguments.has("--random-opening"))
    refuse("give --position or --random-opening, not both");

  BotFactory factory(*game, bot_options(arguments));
  const BotConfig rival = factory.bot(arguments.find("--bot").value_or(house_bot(*game)));
  const auto partner = arguments.find("--partner");
  // Not the deal that `show` and `analyze` would lay open.
  const std::uint64_t seed = hash_of(arguments.seed_for_people(), Stream::opening);
  HumanGame human_game(
      {.game = game,
       .start =
           arguments.has("--random-opening") ? game->opening(seed) : game->episode(position, seed),
       .seed = seed,
       .seat = static_cast<Seat>(arguments.integer("--seat", 0, facts.seats - 1).value_or(0)),
       .rival = rival,
       .partner = partner ? factory.bot(*partner) : rival});
  TerminalGame(human_game, arguments.json()).run();
  return exit_done;
}

}  // namespace

Command play_command() {
  return {"play",
          "Play against bots in the terminal",
          "outback play billabong --bot net:ms=100 --random-opening",
          {game_option,
           {"--bot", "Who takes the other seats (default: net, or mcts where no agent is shipped)",
            "BOT"},
           {"--partner", "Your partner, in a game of teams (default: the same as --bot)", "BOT"},
           {"--seat", "Your seat, from 0 (default: 0)", "N"},
           {"--position", "Where to start (default: a new game)", "P"},
           {"--random-opening", "Start from a random opening, as a match does"},
           define_option,
           device_option},
          play_main};
}

}  // namespace outback::cli
