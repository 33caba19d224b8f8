#include "outback/tools/server/searches.hpp"

#include <algorithm>
#include <future>

#include "outback/engine/base/scope_exit.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {
namespace {

constexpr std::chrono::milliseconds poll(20);

[[noreturn]] void refuse_as_busy() {
  throw Refusal(Refusal::too_many, "every search thread is busy: try again, or raise --threads");
}

// Judged from the text alone, since parse_bot() opens files and tries programs.
void require_harmless(const Spec& spec) {
  constexpr std::array<std::string_view, 5> keys{"sims", "ms", "depth", "c", "name"};
  const auto entry = std::ranges::find(bot_entries(), spec.name(), &BotEntry::name);
  if (entry != bot_entries().end() && entry->kind == BotKind::ugi) {
    throw Refusal(Refusal::forbidden,
                  "a request cannot start a program: give 'outback serve' a --define for it");
  }
  for (const auto& [key, value] : spec.entries()) {
    if (std::ranges::count(keys, key) > 0) continue;
    throw Refusal(Refusal::forbidden,
                  formatted("a request can set only {}, not {}: for any other bot, give 'outback "
                            "serve' a --define",
                            join(keys, ", "), quote(key)));
  }
  spec.real("ms", 0.001, Searches::most_ms);
  spec.integer("sims", 0, Searches::most_sims);
}

}  // namespace

Searches::Searches(const BotOptions& options) : options_(options), idle_threads_(options.threads) {}

std::vector<std::string> Searches::defined_bots() const {
  std::vector<std::string> names;
  for (const auto& [name, text] : options_.aliases) names.push_back(name);
  return names;
}

BotConfig Searches::bot(const AnyGame& game, std::string_view text,
                        const std::optional<std::filesystem::path>& model) const {
  if (options_.aliases.contains(lowercase(trim(text)))) return BotFactory(game, options_).bot(text);
  Spec spec = in_context("the bot " + quote(text), [&] { return Spec(text); });
  require_harmless(spec);
  if (model) {
    if (!spec.find("name")) spec.set("name", spec.text());
    spec.set("path", model->string());
  }
  BotConfig config = parse_bot(game, spec.text(), options_.device);
  config.budget.ms = config.budget.ms.value_or(most_ms);
  return config;
}

Json Searches::run(const Abandoned& abandoned,
                   const std::function<Json(const std::atomic<bool>&)>& search) {
  const ScopeExit counted([this] { --requests_; });
  if (++requests_ > options_.threads + most_waiting) refuse_as_busy();
  for (const auto started = Clock::now(); !idle_threads_.try_acquire_for(poll);) {
    throw_if_interrupted();
    if (abandoned() || 1000 * seconds_since(started) >= 3 * most_ms) refuse_as_busy();
  }
  const ScopeExit held([this] { idle_threads_.release(); });
  std::atomic<bool> stop = false;
  auto answer = std::async(std::launch::async, [&] { return search(stop); });
  while (answer.wait_for(poll) != std::future_status::ready) stop = stop || abandoned();
  return answer.get();
}

}  // namespace outback::server
