#include "outback/selfplay/arena/luck.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/files.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/models/shipped.hpp"
#include "outback/selfplay/cluster/jobs.hpp"
#include "outback/selfplay/storage/record_file.hpp"

namespace outback {
namespace {

// Each text goes in before the byte at its offset.
using Insertions = std::vector<std::pair<std::uintmax_t, std::string>>;

void insert_into_file(const std::filesystem::path& path, const Insertions& insertions) {
  std::string whole(std::filesystem::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(whole.data(), std::ssize(whole)))
    refuse("cannot read {}", quote(path.string()));
  std::vector<std::string_view> pieces;
  std::size_t copied = 0;
  for (const auto& [offset, text] : insertions) {
    pieces.push_back(std::string_view(whole).substr(copied, offset - copied));
    pieces.emplace_back(text);
    copied = offset;
  }
  pieces.push_back(std::string_view(whole).substr(copied));
  write_file(path, pieces);
}

// None unless the game is between two of the entrants.
std::vector<const BotConfig*> seated_bots(const GameRecord& record, const Results& results) {
  if (record.sides.size() != 2 || record.game != results.game().facts().spec) return {};
  const auto a = results.index_of(record.sides[0]);
  const auto b = results.index_of(record.sides[1]);
  if (!a || !b) return {};
  return Pairing(results.game(), results.entrants()[*a], results.entrants()[*b])
      .bots_in(record.number);
}

}  // namespace

LuckMeter::LuckMeter(const AnyGame& game) : game_(game) {
  const AnyGame::Facts& facts = game.facts();
  if (!facts.hidden) refuse("{} has no deals, so there is no luck to correct", facts.name);
  const auto model = shipped_model(facts.signature);
  if (!model) refuse("luck is judged by a game's shipped agent, and {} has none", facts.spec);
  network_ = make_network(*model);
}

Scoring scoring_for(const AnyGame& game, bool correct_luck) {
  if (!correct_luck) return Scoring::raw;
  in_context("--correct-luck", [&] { static_cast<void>(LuckMeter(game)); });
  return Scoring::luck_corrected;
}

std::vector<double> LuckMeter::measure(const AnyEpisode& played, const GameRecord& record,
                                       std::span<const BotConfig* const> by_seat) const {
  DealJudges judges{network_.get()};
  std::ranges::transform(by_seat, judges.seats.begin(), [&](const BotConfig* bot) {
    const Network* own = bot->network.get();
    // A deep network would take too long.
    if (own == nullptr || own->traits.batch > 1) return DealJudges::StandIn{network_.get()};
    return DealJudges::StandIn{
        own, bot->budget.sims == 0 && bot->search.noise == 0 && bot->search.prior_weight == 0};
  });
  // A group's games are compared with the same other deals, so the luck of those cancels too.
  auto luck = played.luck(judges, hash_of(record.seed, Stream::luck, hash_text(record.start)));
  for (double& each : luck) each = std::round(each * 1e4) / 1e4;  // as it will be stored
  return luck;
}

void LuckMeter::add_to_file(const std::filesystem::path& path, const Results& results, int threads,
                            const Deadline& deadline,
                            const std::function<void(double done)>& progress) const {
  RecordReader reader(path);
  Insertions insertions;
  cluster::run_jobs({threads, {}, deadline}, [&]() -> std::optional<cluster::Job> {
    while (!deadline.passed() && reader.next()) {
      const GameRecord heading = in_context(reader.context(), [&] { return reader.record(false); });
      const auto by_seat = seated_bots(heading, results);
      if (!heading.luck.empty() || by_seat.empty()) continue;
      return cluster::Job{[&, by_seat, line = reader.line(), context = reader.context(),
                           offset = reader.offset() + 1,
                           done = reader.share_read()](Questions&) -> cluster::Delivery {
        const auto luck = in_context(context, [&] {
          const GameRecord record = GameRecord::from_json(line);
          return measure(*replay(game_, record, record.moves.size()), record, by_seat);
        });
        return [&, luck, offset, done] {
          insertions.emplace_back(offset, "\"luck\":" + json_text(Json(luck)) + ",");
          progress(done);
        };
      }};
    }
    return std::nullopt;
  });
  if (!insertions.empty()) insert_into_file(path, insertions);
  if (deadline.passed()) throw Interrupted();
}

}  // namespace outback
