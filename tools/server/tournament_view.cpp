// A tournament or a match: its standings, and where each game is in its file.

#include <algorithm>
#include <set>

#include "outback/selfplay/arena/manifest.hpp"
#include "outback/selfplay/arena/match_report.hpp"
#include "outback/selfplay/arena/standings.hpp"
#include "outback/selfplay/storage/record_file.hpp"
#include "outback/tools/server/folder_view.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {
namespace {

namespace fs = std::filesystem;

class TournamentView final : public FolderView {
 public:
  TournamentView(const fs::path& root, std::span<const GameEntry> games)
      : FolderView(root), entries_(games) {}

  std::string_view kind() const override { return "tournament"; }
  std::optional<double> age() const override { return age_of(root() / RecordReader::file_name); }

  Json summary() override {
    catch_up();
    if (summary_.is_null()) {
      summary_ = Standings(*results_, anchor_).json();
      if (const auto played = results_->tallies(); played.size() == 1) {
        const Pairing& pairing = played[0]->pairing();
        summary_["match"] = match_json(*results_, *played[0], std::nullopt);
        summary_["match"]["sides"] = Json::array({pairing.a->label, pairing.b->label});
        summary_["match"]["rows"] = statistics_rows(played[0]->outcomes(), std::nullopt);
      }
      summary_.update({{"game", game_->facts().spec},
                       {"teams", game_->facts().teams},
                       {"games", index_.size()},
                       {"correct_luck", results_->scoring() == Scoring::luck_corrected},
                       {"damaged", damaged_},
                       {"first_damage", first_damage_}});
    }
    return summary_;
  }

  std::vector<std::int64_t> games(const Filter& filter) override {
    catch_up();
    const auto fits = [&](int entrant, const std::string& name) {
      return name.empty() || (entrant >= 0 && results_->entrants()[entrant].label == name);
    };
    // With more than two teams, A alone among Bs is not B alone among As.
    const bool either_way = game_->facts().teams == 2 || filter.opponent.empty();
    std::vector<std::int64_t> numbers;
    for (std::int64_t i = 0; i < std::ssize(index_); ++i) {
      const auto& [place, a, b] = index_[i];
      if ((fits(a, filter.entrant) && fits(b, filter.opponent)) ||
          (either_way && fits(b, filter.entrant) && fits(a, filter.opponent))) {
        numbers.push_back(i + 1);
      }
    }
    return numbers;
  }

  // Every pairing's first game comes before any one's second.
  std::vector<std::int64_t> sample(std::size_t count) override {
    catch_up();
    std::map<std::pair<int, int>, std::size_t> seen;
    std::set<std::pair<std::size_t, std::int64_t>> chosen;
    for (std::int64_t i = 0; i < std::ssize(index_); ++i) {
      chosen.emplace(seen[{index_[i].a, index_[i].b}]++, i + 1);
      if (chosen.size() > count) chosen.erase(std::prev(chosen.end()));
    }
    std::vector<std::int64_t> numbers;
    numbers.reserve(chosen.size());
    for (const auto& [earlier, number] : chosen) numbers.push_back(number);
    std::ranges::sort(numbers);
    return numbers;
  }

  GameRecord record(std::int64_t number) override {
    if (number > std::ssize(index_)) catch_up();
    if (number <= std::ssize(index_)) {
      RecordReader reader(records());
      reader.go_to(index_[number - 1].place);
      if (reader.next()) return in_context(reader.context(), [&] { return reader.record(true); });
    }
    throw Refusal(Refusal::not_found, formatted("there is no game {}", number));
  }

 private:
  struct Listed {
    RecordReader::Bookmark place;
    int a;  // -1 for a side that is not an entrant
    int b;
  };

  fs::path records() const { return inside(root() / RecordReader::file_name); }

  void start_over() {
    const Manifest manifest = Manifest::load(root());
    if (manifest.members.empty()) refuse("{} lists no entrants", Manifest::file_name);
    std::vector<Entrant> entrants;
    entrants.reserve(manifest.members.size());
    for (const auto& member : manifest.members)
      entrants.push_back(
          {member.label, std::vector<BotConfig>(member.partners), member.checkpoint});
    results_.reset();
    game_ = make_game(entries_, manifest.game);
    results_.emplace(*game_, std::move(entrants), true, scope_of(manifest.openings),
                     manifest.scoring);
    anchor_ = results_->index_of(manifest.anchor.label).value_or(0);
    index_.clear();
    end_ = {};
    damaged_ = 0;
    summary_ = nullptr;
  }

  // Games are only ever added, unless the manifest has been written again.
  void catch_up() {
    const auto written = fs::last_write_time(inside(root() / Manifest::file_name));
    std::error_code missing;
    const auto size = fs::file_size(records(), missing);
    if (!results_ || written != manifest_written_ || (missing ? 0 : size) < end_.bytes)
      start_over();
    manifest_written_ = written;
    if (missing) return;

    RecordReader reader(records());
    for (reader.go_to(end_); reader.next(); end_ = reader.bookmark()) {
      try {
        const GameRecord game = reader.record(false);
        results_->add(game);
        index_.push_back({end_, results_->index_of(game.sides[0]).value_or(-1),
                          results_->index_of(game.sides[1]).value_or(-1)});
      } catch (const InputError& error) {
        if (damaged_++ == 0) first_damage_ = formatted("{}: {}", reader.context(), error.what());
      }
      summary_ = nullptr;
    }
  }

  std::span<const GameEntry> entries_;
  std::shared_ptr<const AnyGame> game_;
  std::optional<Results> results_;
  int anchor_ = 0;
  fs::file_time_type manifest_written_;
  std::vector<Listed> index_;
  RecordReader::Bookmark end_;
  std::int64_t damaged_ = 0;
  std::string first_damage_;
  Json summary_;
};

}  // namespace

std::unique_ptr<FolderView> open_tournament(const fs::path& root,
                                            std::span<const GameEntry> games) {
  return fs::exists(root / Manifest::file_name) ? std::make_unique<TournamentView>(root, games)
                                                : nullptr;
}

}  // namespace outback::server
