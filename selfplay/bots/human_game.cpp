#include "outback/selfplay/bots/human_game.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/models/shipped.hpp"

namespace outback {

std::string house_bot(const AnyGame& game) {
  return has_shipped_model(game.facts().signature) ? "net" : "mcts";
}

HumanGame::HumanGame(Setup setup) : setup_(std::move(setup)) {
  if (seat() < 0 || seat() >= game().facts().seats) {
    refuse("there is no seat {}: the seats are 0 to {}", seat(), game().facts().seats - 1);
  }
  if (!setup_.start->is_complete()) refuse("a game needs every hand, and this position hides some");
  restart();
}

void HumanGame::restart() {
  outside_bots_ = {};
  episode_ = setup_.start->snapshot(std::nullopt);
  episode_->deal_if_due(setup_.seed);
  for (const Played& each : played_) {
    episode_->play(each.move);
    episode_->deal_if_due(setup_.seed);
  }
}

const BotConfig& HumanGame::bot_at(Seat seat) const {
  return (seat - setup_.seat) % game().facts().teams == 0 ? setup_.partner : setup_.rival;
}

std::vector<std::string> HumanGame::names() const {
  std::vector<std::string> names(game().facts().seats, "you");
  for (Seat other = 0; other < std::ssize(names); ++other) {
    if (other != seat()) names[other] = bot_at(other).label;
  }
  return names;
}

void HumanGame::require_person() const {
  if (is_over()) refuse("the game is over");
  if (!awaits_person())
    refuse("it is {}'s turn, not yours", game().facts().cast.names[episode_->turn()]);
}

AnyEpisode::Seen HumanGame::seen() const {
  require_person();
  return episode_->seen();
}

Analysis HumanGame::hint(const std::atomic<bool>* stop) const {
  require_person();
  const auto bot = game().bot(parse_bot(game(), house_bot(game())));
  bot->new_game({seat(), hash_of(setup_.seed, Stream::bot, played_.size(), seat())});
  return bot->analyse(*episode_, {.sims = 4000, .ms = 2000, .stop = stop, .analyse = true});
}

void HumanGame::note_played(const AnyEpisode& before, std::string_view move) {
  played_.push_back({before.turn(), before.spelling(move), before.display().paths(move),
                     before.display().story(move, seat())});
  ++changes_;
}

void HumanGame::play(std::string_view move) {
  require_person();
  note_played(*episode_, move);
  episode_->play(move);
  episode_->deal_if_due(setup_.seed);
}

void HumanGame::play_bot(const std::atomic<bool>* stop) {
  if (is_over()) refuse("the game is over");
  if (awaits_person()) refuse("it is your turn, not a bot's");
  const Seat mover = episode_->turn();
  BotConfig config = bot_at(mover);
  const bool outside = config.kind == BotKind::ugi;
  if (!outside) config.budget.stop = stop;
  auto bot = std::move(outside_bots_[mover]);
  if (!bot) {
    bot = game().bot(config);
    bot->new_game(
        {mover, hash_of(setup_.seed, Stream::bot, played_.size(), mover) & most_bot_seed});
  }

  const auto before = episode_->snapshot(std::nullopt);
  AnyBot::Turn turn;
  turn.clocks[mover] = bot->clock();
  try {
    bot->play(*episode_, turn);
  } catch (const Forfeit& forfeit) {
    throw std::runtime_error(formatted("the bot {} in seat {} has failed: {}", quote(config.label),
                                       mover, forfeit.what()));
  }
  if (config.budget.stop != nullptr && *config.budget.stop) {
    restart();
    return;
  }
  note_played(*before, episode_->seen().moves.back());
  episode_->deal_if_due(setup_.seed);
  if (outside) outside_bots_[mover] = std::move(bot);
}

// A finished game's record shows every hand.
bool HumanGame::can_undo() const {
  return std::ranges::count(played_, seat(), &Played::seat) > 0 &&
         !(is_over() && game().facts().hidden);
}

void HumanGame::undo() {
  if (!can_undo()) refuse("there is no move of yours that can be taken back");
  while (played_.back().seat != seat()) played_.pop_back();
  played_.pop_back();
  ++changes_;
  restart();
}

GameRecord HumanGame::record() const {
  if (!is_over()) refuse("a game can be replayed only when it is over");
  GameRecord record;
  episode_->write_moves(record);
  record.bots = names();
  record.set_result(episode_->result(), game().facts().seats, game().facts().teams);
  return record;
}

}  // namespace outback
