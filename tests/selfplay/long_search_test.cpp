#include <gmock/gmock.h>

#include "outback/nn/models/shipped.hpp"
#include "outback/selfplay/training/game_numbers.hpp"
#include "outback/selfplay/training/replay_window.hpp"
#include "outback/selfplay/training/self_play/player.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

std::vector<GameData> play_with_shipped(const AnyGame& game, std::string_view toml, int count) {
  SelfPlayPlan plan{TrainSettings(game.facts().training_defaults, game.facts().hidden)};
  plan.settings.read(toml, game.facts().name);
  const auto network = make_network(shipped_model(game.facts().signature).value_or(Model()));
  return play_alone(spare_players(game, plan), network, 0, count);
}

TEST(LongSearches, BeginAtTheirGameAndGrow) {
  const TrainSettings::LongSearch schedule{.sims = 50, .after = 100, .games_before = 10};
  EXPECT_EQ(schedule.sims_in(89), 0);
  EXPECT_EQ(schedule.sims_in(90), 50);
  EXPECT_EQ(schedule.sims_in(390), 100);
  EXPECT_EQ(schedule.sims_in(remote_game_number(390, 12345)), 100);

  const auto games = play_with_shipped(*make_game(built_in_games(), "billabong"),
                                       "long_search.after = 1\nlong_search.sims = 60", 2);
  EXPECT_LE(games[0].sims, 20 * games[0].samples.size());
  EXPECT_GT(games[1].sims, 50 * games[1].samples.size());
  EXPECT_THAT(games[0].samples.repeats, testing::Each(0));

  ReplayWindow window;
  const auto add = [&](const GameData& game) {
    return window.add({0, std::make_shared<GameData>(game)});
  };
  EXPECT_GT(add(games[1]), 1.9 * games[1].samples.size());
  EXPECT_EQ(add(games[0]), games[0].samples.size());
  window.trim(games[0].samples.size());
  std::vector<SampleRef> batch;
  window.draw(100, 1, batch, serial_for);
  for (const SampleRef& drawn : batch)
    EXPECT_EQ(drawn.samples, &window.games().back().data->samples);
}

TEST(LongSearches, CountTheGamesOfEveryAncestorWhateverTheSettingsFileSays) {
  const Scratch scratch;
  const auto train = [&](const char* folder, const char* games) {
    return Words{"train",   "connect4", "--out",     scratch / folder,
                 "--games", games,      "--threads", "1"};
  };
  const auto from = [&](const std::string& parent) {
    return Words{"--from", scratch / parent, "--config", scratch / (parent + "/config.toml")};
  };
  run_json(train("a", "5"));
  run_json(train("b", "7") + from("a"));
  run_json(train("c", "1") + from("b"));
  EXPECT_THAT(contents(scratch / "b/config.toml"), testing::HasSubstr("games_before = 5 "));
  EXPECT_THAT(contents(scratch / "c/config.toml"), testing::HasSubstr("games_before = 12 "));
}

TEST(LongSearches, GiveSamplesOfOtherMovesWhichTheRecordCanMakeAgainUnderAnyRules) {
  const auto game = make_game(built_in_games(), "jackaroo");
  const auto games = play_with_shipped(*game, R"(
search = {race_moves = 4, race_margin = 1000.0}
long_search = {after = 1, games_before = 1, sims = 8}
play.rules = ["jackaroo:rules=gulf", "jackaroo"]
)",
                                       3);
  EXPECT_THAT(games[0].record.game, testing::HasSubstr("ten=burn"));
  EXPECT_EQ(games[1].record.game, "jackaroo");
  EXPECT_EQ(games[2].record.game, games[0].record.game);
  for (const GameData& played : games) {
    EXPECT_GT(std::ranges::count_if(played.after, [](int after) { return after >= 2; }), 100);
    GameData again = played;
    std::ranges::fill(again.samples.features, 0);
    game->rebuild_features(again);
    EXPECT_TRUE(again.samples == played.samples);
  }
}

TEST(MixedRules, ARunResumesAndOnlyRulesThatOneNetworkCanPlayAreTaken) {
  const Scratch scratch;
  const auto train = [&](const char* game, const std::string& rules, const char* games) {
    return Words{"train",   game,
                 "--out",   scratch / game,
                 "--games", games,
                 "--set",   "play.rules=" + rules,
                 "--set",   "ladder.share=0"};
  };
  run_json(train("jackaroo", R"(["jackaroo", "jackaroo:king=sweep"])", "20"));
  EXPECT_EQ(run_json(train("jackaroo", R"(["jackaroo", "jackaroo:king=sweep"])", "30"))["games"],
            30);
  expect_refusal(train("billabong", "billabong:players=3", "1"),
                 "a network for billabong cannot play");
  expect_refusal(train("billabong", "jackaroo", "1"), "is not a kind of billabong");
  expect_refusal(train("billabong", "billabong:turns=3", "1"), "unknown key");
}

}  // namespace
}  // namespace outback::test
