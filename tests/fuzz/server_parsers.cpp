#include "fuzz/parsers.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/training/metrics.hpp"
#include "outback/tools/game_entries.hpp"
#include "outback/tools/server/api.hpp"
#include "outback/tools/server/curves.hpp"
#include "support/scratch.hpp"

namespace outback::test {
namespace {

// Both the page and a run that resumes read them. Neither stops at a damaged line.
void read_metrics(std::string_view input) {
  static const Scratch scratch;
  const auto path = scratch.write("metrics.jsonl", formatted("{}\n", input));
  const Json curves = server::read_curves(path);
  json_text(curves);
  const Metrics resumed(path, {.seconds = 15});
  if (curves["damaged"] > 0) refuse("it has a damaged line");
}

void read_study_results(std::string_view input) {
  static const Scratch scratch;
  scratch.write("study.json", "{}");
  scratch.write("results.json", input);
  json_text(server::open_study(fs::canonical(scratch / ""))->summary());
}

// Each line is a method, a route and the fields, with `$` for the id of the game begun last, or
// else of a tournament. Every search is abandoned as soon as the server looks.
void read_requests(std::string_view input) {
  server::Api api({.games = built_in_games(),
                   .folders = {OUTBACK_SOURCE "/tests/fixtures"},
                   .bots = {},
                   .seed = 1,
                   .warn = [](std::string_view /*text*/) {}});
  std::string id = api.answer({.path = "folders"}).back()["id"];
  for (const auto line : split_lines(input)) {
    const auto words = split(line, ' ');
    if (words.size() < 3) refuse("it is not a request");
    std::string path(words[1]);
    if (const auto place = path.find('$'); place != std::string::npos) path.replace(place, 1, id);
    const auto fields = server::Api::body_bounds.parse_object(
        line.substr(words[0].size() + words[1].size() + 2), "the request");
    const Json answer = api.answer({words[0] == "POST", path, fields, [] { return true; }});
    json_text(answer);
    if (path == "games") id = answer["id"];
  }
}

}  // namespace

std::vector<Parser> server_parsers() {
  return {
      {"metrics",
       read_metrics,
       {R"({"version":1,"seconds":10,"games":5,"value_loss":0.5,"games_per_second":2})"
        "\n"
        R"({"version":1,"seconds":20,"games":9,"warning":"w","losses":{"own":1,"none":null},)"
        R"("changed":[{"key":"ladder.sims","from":"8","to":"9"}],)"
        R"("ladder":[{"opponent":"checkpoint 4","score":0.5,"score_error":0.1}]})"}},
      {"study_results",
       read_study_results,
       {R"({"version":1,"arms":[{"runs":[{"folder":"a"}],"versus":[{"score":1}]}]})"}},
      {"requests",
       read_requests,
       {R"(POST position {"game":"billabong","position":"startpos","moves":["P 12,10"]})",
        R"(POST analysis {"game":"connect4","moves":["4"],"bot":"mcts:sims=9"})",
        R"(POST analysis {"game":"connect4","position":"44 moves 3 5","played":"1","bot":"greedy"})",
        R"(GET runs {})", R"(POST networks {"game":"connect4"})",
        R"(GET folders/$/games {"skip":"1","entrant":"greedy"}
GET folders/$/games/1/replay {})",
        R"(POST games {"game":"connect4","bot":"greedy","seat":0,"random_opening":false}
POST games/$/move {"move":"4","changes":0}
POST games/$/bot {}
POST games/$/undo {}
GET games/$/state {})",
        R"(POST games {"game":"jackaroo","bot":"random","partner":"greedy","seat":3}
POST games/$/bot {}
POST games/$/close {})"}}};
}

}  // namespace outback::test
