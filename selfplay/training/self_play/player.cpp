#include "outback/selfplay/training/self_play/player.hpp"

#include <algorithm>
#include <numeric>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

InFlight SelfPlayPlan::in_flight(const AnyGame& game, const Network* learner, int threads) const {
  std::vector<const BotConfig*> bots;
  bots.reserve(recorded.size());
  for (const BotConfig& bot : recorded) bots.push_back(&bot);
  std::int64_t sims = std::max(settings.search.sims, settings.long_search.sims);
  bool has_engine = false;
  for (const auto* side : {&against, &fixed_partner}) {
    for (const BotConfig& bot : *side) {
      if (searches_a_tree(bot.kind)) sims = std::max(sims, bot.budget.sims.value_or(0));
      has_engine |= bot.kind == BotKind::ugi;
    }
  }
  const int trees = game.facts().seats * std::max(static_cast<int>(settings.play.rules.size()), 1);
  InFlight shape = learner == nullptr
                       ? in_flight_for(game, bots, threads)
                       : in_flight_for(game, learner->traits,
                                       {default_leaf_batch(learner->traits), sims, trees}, threads);
  // Each game in flight has its own process of an outside engine.
  if (has_engine) shape.games = std::min(shape.games, 16);
  if (settings.play.games_in_flight > 0) shape.games = settings.play.games_in_flight;
  return shape;
}

std::vector<std::shared_ptr<const AnyGame>> games_in_turn(const AnyGame& game,
                                                          const TrainSettings& settings) {
  constexpr std::size_t most = 64;
  if (settings.play.rules.size() > most) refuse("play.rules may list {} games at most", most);
  std::vector<std::shared_ptr<const AnyGame>> games;
  for (const std::string& text : settings.play.rules) {
    const AnyGame::Facts& facts =
        games.emplace_back(in_context("play.rules", [&] { return game.under_rules(text); }))
            ->facts();
    if (facts.teams != game.facts().teams || !facts.signature.same_features(game.facts().signature))
      refuse("play.rules: a network for {} cannot play {}", game.facts().spec, quote(text));
  }
  return games;
}

SelfPlayer::SelfPlayer(const AnyGame& game, const SelfPlayPlan& plan, const Deadline& deadline)
    : plan_(plan),
      deadline_(deadline),
      other_rules_(games_in_turn(game, plan.settings)),
      context_{plan.settings} {
  for (const auto& each : other_rules_) lineups_.push_back({each.get()});
  if (lineups_.empty()) lineups_.push_back({&game});
}

BotConfig SelfPlayer::learner_config(const AnyGame& game) const {
  const TrainSettings& settings = plan_.settings;
  BotConfig bot{.kind = BotKind::net,
                .label = "net",
                .budget = {.sims = settings.search.sims},
                .search = settings.search};
  bot.search.batch = default_leaf_batch(learner_->traits);
  bot.search.lazy_priors = settings.network.is_sparse() && game.facts().sparse_search.lazy_priors;
  return bot;
}

void SelfPlayer::fill(Lineup& lineup) {
  const AnyGame& game = *lineup.game;
  const int teams = game.facts().teams;
  for (int place = 0; place < game.facts().seats; ++place) {
    const auto in_team = static_cast<std::size_t>(place / teams);
    const BotConfig* fixed = nullptr;
    if (in_team == 1 && !plan_.fixed_partner.empty()) fixed = plan_.fixed_partner.data();
    if (place % teams != 0 && !plan_.against.empty())
      fixed = &plan_.against[in_team % plan_.against.size()];
    if (fixed != nullptr) {
      lineup.places.push_back({{keep(game.bot(*fixed)), fixed->label}, fixed->budget, true});
      continue;
    }
    const std::size_t which = plan_.recorded.empty() ? 0 : in_team % plan_.recorded.size();
    BotConfig bot = plan_.recorded.empty() ? learner_config(game) : plan_.recorded[which];
    bot.search.threads = 1;                              // the games themselves fill the threads
    const auto first = static_cast<int>(which) * teams;  // the first place with this bot
    AnyBot* made = !searches_a_tree(bot.kind) ? keep(game.bot(bot))
                   : first < place
                       ? lineup.places[first].player.bot
                       : keep(game.self_play_bot(
                             bot, context_,
                             plan_.recorded.empty() ? learner_ : plan_.recorded[which].network));
    lineup.places.push_back({{made, bot.label, true}});
  }
}

std::vector<SelfPlayer::Place> SelfPlayer::seat_players(Lineup& lineup) {
  if (lineup.places.empty()) fill(lineup);
  std::vector<Place> seated = lineup.places;
  for (int place = 0; past_ && place < std::ssize(seated); ++place) {
    if (place % lineup.game->facts().teams == 0 || seated[place].is_fixed) continue;
    if (lineup.past == nullptr)
      lineup.past = keep(lineup.game->self_play_bot(learner_config(*lineup.game), context_, past_));
    seated[place] = {{lineup.past, "net (earlier)"}};
  }
  if (!std::ranges::all_of(seated, [](const Place& place) { return place.player.takes_notes; }))
    std::ranges::rotate(seated, seated.begin() + context_.rng.below(std::ssize(seated)));
  return seated;
}

void SelfPlayer::begin(const UnfinishedGame& game, std::shared_ptr<const Network> past) {
  table_ = Table(Table::StandOffs::drawn_early);
  number_ = game.number;
  past_ = std::move(past);
  const std::uint64_t seed = hash_of(plan_.settings.seed, Stream::self_play, number_);
  context_.rng = Rng(seed);
  context_.long_sims = plan_.settings.long_search.sims_in(number_);
  // A stride that is prime goes through every line before any comes again, and far from in order.
  constexpr std::uint64_t stride = 2'654'435'761;
  const std::size_t lines = plan_.openings.size();
  Lineup& lineup = lineups_[number_ % lineups_.size()];
  auto episode = lineup.game->self_play_opening(
      context_, lines == 0 ? "" : plan_.openings[number_ % lines * stride % lines]);

  std::vector<Table::Player> players;
  for (auto& [player, budget, is_fixed] : seat_players(lineup)) {
    budget.stop = deadline_.stop();
    context_.fixed[players.size()] = {is_fixed ? player.bot : nullptr, budget};
    sampled_[players.size()] = player.takes_notes;
    players.push_back(player);
  }
  if (!game.progress.empty()) {
    try {
      episode->restore_progress(game.progress, seed);
    } catch (const InputError&) {
      return begin({number_}, past_);  // its save is damaged, so it starts again
    }
    context_.rng = Rng(game.chance);
  }
  context_.rng_after_last_move = context_.rng;
  const auto seating = [&](Seat seat) -> AnyBot::Seating {
    return {seat, hash_of(seed, Stream::bot, seat) & most_bot_seed};
  };
  table_.begin(std::move(episode), seed, players, seating, deadline_);
}

std::optional<GameData> SelfPlayer::advance(Questions& questions) {
  if (!table_.advance(questions)) return std::nullopt;
  GameData data = table_.episode().data(plan_.settings.targets, context_.rng.next(), sampled_,
                                        !plan_.recorded.empty());
  GameRecord& record = data.record = table_.take_record(lineups_[0].game->facts().teams);
  record.number = number_;
  record.seed = plan_.settings.seed;
  data.sims = std::reduce(record.sims.begin(), record.sims.end());
  // Times would make equal runs end in unequal files.
  record.turns = record.sims = std::vector<std::int64_t>();
  record.ms = std::vector<double>();
  return data;
}

UnfinishedGame SelfPlayer::save() const {
  if (!table_.is_between_moves()) return {number_};
  return {number_, context_.rng_after_last_move.state(), table_.episode().save_progress()};
}

Spares<SelfPlayer> spare_players(const AnyGame& game, const SelfPlayPlan& plan,
                                 const Deadline& deadline) {
  return Spares<SelfPlayer>(
      [&game, &plan, deadline] { return std::make_unique<SelfPlayer>(game, plan, deadline); });
}

std::function<std::optional<GameData>(Questions&)> self_play_game(
    const Spares<SelfPlayer>& players, std::int64_t number,
    std::shared_ptr<const Network> learner) {
  return [&players, number, network = std::move(learner),
          player = std::shared_ptr<SelfPlayer>()](Questions& questions) mutable {
    if (!player) {
      player = players.take();
      player->use(network);
      player->begin({number});
    }
    return player->advance(questions);
  };
}

std::vector<GameData> play_alone(const Spares<SelfPlayer>& players,
                                 const std::shared_ptr<const Network>& learner, std::int64_t first,
                                 int count) {
  std::vector<GameData> games(count);
  Flight flight({count, learner && learner->traits.batcher != nullptr});
  for (int i = 0; i < count; ++i) {
    flight.add([&kept = games[i],
                game = self_play_game(players, first + i, learner)](Questions& questions) {
      auto data = game(questions);
      if (data) kept = std::move(*data);
      return data.has_value();
    });
  }
  while (flight.size() > 0) flight.advance();
  return games;
}

}  // namespace outback
