#include "outback/selfplay/cluster/crew.hpp"

#include <algorithm>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"

namespace outback::cluster {
namespace {

// In all, whatever the number of hands, so that weights never fill rank 0's line.
constexpr double weights_sent_each_second = 10;

void raise(int rank, const Failure& failure) {
  const std::string cause = formatted("on rank {}: {}", rank, failure.cause);
  if (failure.kind == Failure::Kind::bad_input) throw InputError(cause);
  if (failure.kind == Failure::Kind::other) throw std::runtime_error(cause);
  interrupt_requested = true;
}

// The message begins a few words before the difference, or a long command would hide it.
void require_same(int rank, std::string_view theirs, std::string_view ours) {
  if (theirs == ours) return;
  const auto common = std::ranges::mismatch(theirs, ours).in2 - ours.begin();
  constexpr int context = 30;
  const auto from = common > context ? ours.rfind(' ', common - context) + 1 : 0;
  refuse("rank {} has {}, and rank 0 {}: every rank needs the same program and arguments", rank,
         quote(theirs.substr(from)), quote(ours.substr(from)));
}

}  // namespace

Crew::Crew(std::unique_ptr<Link> link) : link_(std::move(link)) {
  for (int rank = 1; rank < link_->ranks(); ++rank) hands_.push_back({rank});
}

Crew::~Crew() {
  const auto farewell = pack(Farewell());
  for (const Hand& hand : hands_) link_->send(hand.rank, farewell);
  for (auto left = hands_.size(); left > 0;) {
    const auto arrival = wait_briefly(*link_);
    if (arrival && arrival->bytes == *farewell) --left;
  }
}

void Crew::muster(std::string_view build, std::optional<int> threads) {
  while (std::ranges::count(hands_, 0, &Hand::threads) > 0) {
    throw_if_interrupted();
    auto arrival = wait_briefly(*link_);
    if (!arrival) continue;
    const Message message = unpack(std::move(arrival->bytes));
    if (const auto* failure = std::get_if<Failure>(&message)) raise(arrival->rank, *failure);
    const auto* hello = std::get_if<Hello>(&message);
    if (hello == nullptr) continue;
    require_same(arrival->rank, hello->build, build);
    hands_[arrival->rank - 1].threads = threads.value_or(hello->threads);
  }
}

void Crew::brief(Brief brief, int threads_for_each_order) {
  const auto packed = pack(std::move(brief));
  for (Hand& hand : hands_) {
    hand.threads = std::max(1, hand.threads / threads_for_each_order);
    threads_ += hand.threads;
    link_->send(hand.rank, packed);
    link_->send(hand.rank, pack(Start{hand.threads}));
  }
}

// Short games are sent ahead, to cover the round trip. Long ones wait for a free thread, or they
// could be left queueing at the end while other hands stood idle.
int Crew::Hand::room() const {
  constexpr double seconds_ahead = 0.1;
  return threads * static_cast<int>(std::min(1 + seconds_ahead / seconds_each, 16.0)) - orders;
}

const Crew::Hand& Crew::freest() const {
  return *std::ranges::max_element(hands_, {}, &Hand::room);
}

void Crew::send(Order order, std::function<void(Reply)> done) {
  Hand& hand = hands_[freest().rank - 1];
  const double interval = static_cast<double>(hands_.size()) / weights_sent_each_second;
  if (hand.weights != weights_ && (!hand.weights || seconds_since(hand.weights_sent) >= interval)) {
    link_->send(hand.rank, hand.weights = weights_);
    hand.weights_sent = Clock::now();
  }
  order.id = next_id_++;
  awaited_[order.id] = std::move(done);
  ++hand.orders;
  link_->send(hand.rank, pack(std::move(order)));
}

void Crew::poll() {
  auto arrival = wait_briefly(*link_);
  if (!arrival) return;
  Message message = unpack(std::move(arrival->bytes));
  if (const auto* failure = std::get_if<Failure>(&message)) return raise(arrival->rank, *failure);
  auto& reply = std::get<Reply>(message);
  Hand& hand = hands_[arrival->rank - 1];
  --hand.orders;
  hand.games += std::ssize(reply.games);
  hand.seconds_each += (reply.seconds - hand.seconds_each) / 4;
  const auto done = awaited_.extract(reply.id);
  done.mapped()(std::move(reply));
}

std::vector<std::int64_t> Crew::games_played() const {
  std::vector<std::int64_t> games;
  games.reserve(hands_.size());
  for (const Hand& hand : hands_) games.push_back(hand.games);
  return games;
}

}  // namespace outback::cluster
