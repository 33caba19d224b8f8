#include "fuzz/parsers.hpp"

#include <cstring>
#include <fstream>
#include <sstream>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/selfplay/arena/entrant_file.hpp"
#include "outback/selfplay/arena/game_runner.hpp"
#include "outback/selfplay/arena/manifest.hpp"
#include "outback/selfplay/bench/baseline.hpp"
#include "outback/selfplay/bots/ugi/server.hpp"
#include "outback/selfplay/storage/shard.hpp"
#include "outback/selfplay/study/folder.hpp"
#include "outback/selfplay/training/saved_run.hpp"
#include "outback/selfplay/training/self_play/player.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/scratch.hpp"

namespace outback::test {
namespace {

constexpr std::array<std::string_view, 5> game_specs{
    "connect4", "billabong:max-turns=12", "billabong:players=4,max-turns=30",
    "jackaroo:max-turns=30", "jackaroo:rules=gulf,max-turns=30"};

const Scratch& scratch() {
  static const Scratch folder;
  return folder;
}

std::shared_ptr<const AnyGame> game_named(std::string_view spec, std::string_view position = {}) {
  return make_game(built_in_games(), spec, position);
}

Model small_model(const AnyGame& game) {
  return untrained_model(game.facts().signature, {.width = 32, .value_width = 16}, 1);
}

void search(const AnyGame& game, const std::shared_ptr<const Network>& network,
            const AnyEpisode& episode) {
  const BotConfig config{
      .kind = BotKind::net, .search = network_search(game.facts().hidden), .network = network};
  game.bot(config)->analyse(episode, {.sims = 3, .analyse = true});
}

// Does with a position all that the commands can.
void use(const AnyGame& game, const AnyEpisode& episode) {
  const std::string position = episode.position();
  try {
    if (game.episode(position, 0)->position() != position) refuse("it reads back as another");
  } catch (const InputError& error) {
    throw std::logic_error(position + ": " + error.what());
  }
  episode.display().picture({});
  episode.display().scene();
  if (episode.result() != unfinished || episode.awaits_deal()) return;
  episode.display().gestures();
  episode.legal_moves();
  episode.display().holdings();
  static std::map<std::pair<std::string, int>, std::shared_ptr<const Network>> networks;
  auto& network = networks[{game.facts().name, game.facts().teams}];
  if (!network) network = make_network(small_model(game));
  search(game, network, episode);
  game.bot({.kind = BotKind::greedy})->analyse(episode, {});
}

// A game, a position and any moves, a line each.
void read_play(std::string_view input) {
  const auto lines = split(input, '\n');
  const std::string_view position = lines.size() > 1 ? lines[1] : "startpos";
  const auto game = game_named(lines[0], position);
  const auto episode = game->episode(position, 1);
  for (std::size_t i = 2; i < lines.size(); ++i) {
    episode->deal_if_due(1);
    episode->display().paths(lines[i]);
    episode->play(lines[i]);
  }
  use(*game, *episode);
}

// It starts no program, and opens no path.
void read_bot(std::string_view input) {
  static const auto game = game_named("connect4");
  static const auto model = std::make_shared<TensorFile>(small_model(*game).to_file());
  for (const auto text : split_partners(input)) {
    const Spec spec(text);
    if (Spec(spec.text()).entries().size() != spec.entries().size())
      throw std::logic_error("it reads back as another");
    if (spec.name() == "ugi") {
      UgiSettings::from(spec);
    } else {
      parse_bot(*game, {std::string(text), "cpu", model});
    }
  }
}

void read_settings(std::string_view input) {
  TrainSettings settings;
  if (input.starts_with("--set ")) {
    settings.set(input.substr(6));
  } else {
    settings.read(input, "connect4");
  }
  settings.check();
}

void read_ugi(std::string_view input) {
  const std::atomic<bool> stop = true;
  std::ostringstream said;
  UgiServer server({.games = built_in_games(),
                    .game = "connect4",
                    .bot = "greedy",
                    .write = [&](std::string_view lines) { said << lines << '\n'; }});
  for (const auto line : split_lines(input)) {
    if (!trim(line).empty()) server.handle(line, [&]() -> const auto& { return stop; });
  }
  if (said.view().find("info string error") != std::string_view::npos) refuse("{}", said.view());
}

// All that an outside program says. A whole exchange with an illegal move follows, so that nothing
// waits for an answer that the input lacks.
void read_engine(std::string_view input) {
  static const auto game = game_named("connect4");
  BotConfig config{.kind = BotKind::ugi};
  const std::string said = formatted("{}\nugiok\nreadyok\nreadyok\nbestmove none\n", input);
  config.ugi.command = {"/bin/sh", "-c", R"(cat "$0"; exec grep -qx quit)",
                        scratch().write("said", said)};
  try {
    const auto bot = game->bot(config);
    bot->new_game({0, 1});
    bot->play(*game->opening(1), {});
  } catch (const Forfeit& forfeit) {
    refuse("{}", forfeit.what());
  }
}

void read_record(std::string_view input) {
  GameRecord::from_json(input, false);
  const GameRecord record = GameRecord::from_json(input);
  const auto game = game_named(record.game);
  use(*game, *replay(*game, record, record.moves.size()));
}

void read_manifest(std::string_view input) {
  scratch().write(Manifest::file_name, input);
  Manifest::load(scratch() / "");
}

// Tensor files are given as their header, a line end and their data, so that a header can change
// its length. Where the data is left out, `usual` stands in.
std::string with_header_length(std::string_view input, std::string_view usual = {}) {
  const std::uint64_t length = std::min(input.find('\n'), input.size());
  std::string bytes(sizeof length, ' ');
  std::memcpy(bytes.data(), &length, sizeof length);
  return (bytes += input.substr(0, length)) +=
         length < input.size() ? input.substr(length + 1) : usual;
}

std::pair<std::string, std::string> header_and_data(const fs::path& path) {
  const std::string bytes = contents(path);
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), sizeof length);
  return {bytes.substr(sizeof length, length), bytes.substr(sizeof length + length)};
}

Parser model_parser() {
  const auto game = game_named("connect4");
  small_model(*game).save(scratch() / "file");
  std::string header;
  std::string data;
  std::tie(header, data) = header_and_data(scratch() / "file");
  const auto read = [game, data](std::string_view input) {
    const auto path = scratch().write("file", with_header_length(input, data));
    search(*game, make_network(Model::load(path, game->facts().signature)), *game->opening(1));
  };
  return {"model", read, {header}};
}

Parser saved_run_parser() {
  const auto game = game_named("connect4");
  SavedRun{game->facts().signature, "seed = 2",    {}, {}, 0, {"data", 1},
           {1, {{"greedy", 0.5}}},  {"parent", 1}, {}}
      .save(scratch() / "file");
  const auto read = [](std::string_view input) {
    SavedRun::load(scratch().write("file", with_header_length(input)));
  };
  return {"saved_run", read, {header_and_data(scratch() / "file").first}};
}

void read_shard(std::string_view input) {
  const ShardInfo info = ShardInfo::read(scratch().write("file", with_header_length(input)));
  const auto game = game_named(info.signature.rules);
  info.records();
  for (GameData& data : info.load(*game)) game->rebuild_features(data);
}

Parser study_terms_parser() {
  const auto game = game_named("connect4");
  StudyRequest request;
  request.training.folder = scratch() / "study";
  request.training.games = 100;
  const auto plan = std::make_shared<StudyPlan>(*game, request);
  const StudyFolder folder{request.training.folder};
  fs::create_directory(folder.root);
  folder.save_terms(*game, request.training, *plan);
  const auto read = [=](std::string_view input) {
    scratch().write("study/study.json", input);
    folder.require_terms(*game, request.training, *plan);
    folder.save_terms(*game, request.training, *plan);
  };
  return {"study_terms", read, {contents(folder.terms())}};
}

std::vector<Parser> make_parsers() {
  Parser play{"play",
              read_play,
              {"billabong\nstartpos\nP 12,10",
               "billabong\nrg race r R3,3 R3,5 G6,1 G12,4\nJ 3,5 3,3 6,1 12,4",
               "jackaroo\nH,H,12,30/H,H,H,50/H,H,40,41/H,H,H,H 7J/23/23/23 - 3 0\n7 12-15 30-34"}};
  Parser records{"record", read_record, {}};
  Parser shards{"shard", read_shard, {}};
  Parser ugi{
      "ugi",
      read_ugi,
      {"ugi\nposition startpos moves 4 4\ngo p1time 900 p1inc 5\nquery result\ngo infinite"}};
  for (const auto spec : game_specs) {
    const auto game = game_named(spec);
    SelfPlayPlan plan{TrainSettings(), {}, {parse_bot(*game, "greedy")}};
    plan.settings.targets.policy_share = 0.2;
    const GameData data = play_alone(spare_players(*game, plan), nullptr, 0, 1).at(0);
    const GameRecord& record = data.record;
    play.examples.push_back(
        formatted("{}\n{}\n{}\n{}", spec, record.start, record.moves[0], record.moves[1]));
    const auto before_a_move = std::find(data.after.begin() + 4, data.after.end(), 0);
    play.examples.push_back(
        formatted("{}\n{}", spec, split_lines(data.views).at(before_a_move - data.after.begin())));
    records.examples.push_back(record.to_json());
    ugi.examples.push_back(formatted(
        "setoption name Game value {}\nuginewgame\nposition fen {}\ngo nodes 5\nquery p1turn", spec,
        record.start));
    ShardWriter writer;
    writer.add(std::make_shared<GameData>(data));
    const auto [header, tensors] =
        header_and_data(writer.write(scratch() / "", game->facts().signature, "greedy"));
    shards.examples.push_back(formatted("{}\n{}", header, tensors));
  }
  std::vector<Parser> all{
      play,
      records,
      shards,
      ugi,
      model_parser(),
      saved_run_parser(),
      study_terms_parser(),
      {"entrants",
       [](std::string_view input) { read_entrant_file(std::string(input)); },
       {"format = 1\n[[entrant]]\nbot = \"greedy\"\nname = 'a'\n[[entrant]]\nbot = \"mcts\"\n"}},
      {"baseline",
       [](std::string_view input) { read_baseline(scratch().write("file", input)); },
       {R"({"game":"connect4","what":"plies","threads":1,"per_second":1e6,)"
        R"("per_second_error":null,"signature":"0a","version":1})"}},
      {"engine",
       read_engine,
       {"option name LegalMoves\nugiok\nreadyok\nreadyok\ninfo nodes 12\nbestmove 4\n"}},
      {"bot",
       read_bot,
       {"alphabeta:depth=3,ms=1.5", R"(net:sims=4,c=2,mb=9,name="a,b"+mcts:threads=2)",
        R"(ugi:time=10s,inc=5,option.Hash=1,cmd=a 'b c' "d\" e")"}},
      {"settings",
       read_settings,
       {TrainSettings().toml("connect4"), "--set search.sims=1e2",
        R"(--set ladder.opponents=["greedy"])"}},
      {"manifest",
       read_manifest,
       {R"({"version":1,"game":"connect4","seed":1,"openings":"random","entrants":[)"
        R"({"name":"a","bot":"b","partners":1,"run":"r","train_games":2,"train_seconds":0.5}]})"}}};
  if constexpr (OUTBACK_PAGE) std::ranges::move(server_parsers(), std::back_inserter(all));
  return all;
}

}  // namespace

std::span<const Parser> parsers() {
  static const std::vector<Parser> all = make_parsers();
  return all;
}

}  // namespace outback::test
