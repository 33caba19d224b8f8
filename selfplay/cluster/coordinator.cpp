#include "outback/selfplay/cluster/coordinator.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback::cluster {
namespace {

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

Coordinator::Coordinator(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {
  for (int rank = 1; rank < transport_->ranks(); ++rank) workers_.push_back({rank});
}

Coordinator::~Coordinator() {
  const auto farewell = pack(Farewell());
  for (const Worker& worker : workers_) transport_->send(worker.rank, farewell);
  for (auto left = workers_.size(); left > 0;) {
    const auto arrival = wait_briefly(*transport_);
    if (arrival && arrival->bytes == *farewell) --left;
  }
}

void Coordinator::wait_for_workers(std::string_view build, std::optional<int> threads) {
  while (std::ranges::count(workers_, 0, &Worker::cores) > 0) {
    throw_if_interrupted();
    auto arrival = wait_briefly(*transport_);
    if (!arrival) continue;
    const Message message = unpack(std::move(arrival->bytes));
    if (const auto* failure = std::get_if<Failure>(&message)) raise(arrival->rank, *failure);
    const auto* hello = std::get_if<Hello>(&message);
    if (hello == nullptr) continue;
    require_same(arrival->rank, hello->build, build);
    workers_[arrival->rank - 1].cores = threads.value_or(hello->threads);
  }
}

void Coordinator::set_up(Setup setup, int threads_for_each_task, InFlight in_flight) {
  const auto packed = pack(std::move(setup));
  awaited_.clear();
  threads_ = 0;
  for (Worker& worker : workers_) {
    worker = {.rank = worker.rank,
              .cores = worker.cores,
              .threads = std::max(1, worker.cores / threads_for_each_task),
              .games = worker.games};
    worker.capacity = worker.threads * in_flight.games;
    threads_ += worker.threads;
    transport_->send(worker.rank, packed);
    transport_->send(worker.rank, pack(Start{worker.threads, in_flight}));
  }
}

// Short games are sent ahead, to cover the round trip. Long ones wait for a free thread, or they
// could be left queueing at the end while other workers stood idle.
int Coordinator::Worker::room() const {
  constexpr double seconds_ahead = 0.1;
  return capacity * static_cast<int>(std::min(1 + seconds_ahead / seconds_each, 16.0)) - tasks;
}

const Coordinator::Worker& Coordinator::freest() const {
  return *std::ranges::max_element(workers_, {}, &Worker::room);
}

// Updates then take at most half as much of the network as replies do, however many workers there
// are, and a busier worker gets more of them.
bool Coordinator::Worker::is_due_an_update() const {
  return !update || bytes_since_update >= 2 * update->size();
}

void Coordinator::send(std::string task, std::function<void(Reply)> done,
                       const std::function<std::shared_ptr<const std::string>()>& latest) {
  Worker& worker = workers_[freest().rank - 1];
  if (latest && worker.is_due_an_update()) {
    if (auto update = latest(); update != worker.update) {
      transport_->send(worker.rank, worker.update = std::move(update));
      worker.bytes_since_update = 0;
    }
  }
  awaited_[next_id_] = std::move(done);
  ++worker.tasks;
  transport_->send(worker.rank, pack(Task{next_id_++, std::move(task)}));
}

void Coordinator::poll() {
  auto arrival = wait_briefly(*transport_);
  if (!arrival) return;
  Message message = unpack(std::move(arrival->bytes));
  if (const auto* failure = std::get_if<Failure>(&message)) return raise(arrival->rank, *failure);
  auto& reply = std::get<Reply>(message);
  const auto done = awaited_.extract(reply.id);
  if (!done) return;  // it is for an earlier service
  Worker& worker = workers_[arrival->rank - 1];
  --worker.tasks;
  worker.games += reply.games;
  worker.bytes_since_update += reply.bytes.size();
  worker.seconds_each += (reply.seconds - worker.seconds_each) / 4;
  done.mapped()(std::move(reply));
}

std::vector<std::int64_t> Coordinator::games_played() const {
  std::vector<std::int64_t> games;
  games.reserve(workers_.size());
  for (const Worker& worker : workers_) games.push_back(worker.games);
  return games;
}

}  // namespace outback::cluster
