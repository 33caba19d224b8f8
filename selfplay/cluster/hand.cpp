#include "outback/selfplay/cluster/hand.hpp"

#include <thread>

#include <tbb/concurrent_queue.h>

#include "outback/engine/error.hpp"
#include "outback/selfplay/cluster/duty.hpp"

namespace outback::cluster {
namespace {

class Hand {
 public:
  explicit Hand(std::span<const GameEntry> games) : games_(games) {}
  Hand(const Hand&) = delete;
  Hand& operator=(const Hand&) = delete;
  ~Hand() {
    stopped_ = true;
    interrupt_requested = true;  // which alone ends a search in the middle
    for (std::size_t i = 0; i < threads_.size(); ++i) orders_.push(std::nullopt);
  }

  void work_until_farewell(Link& link) {
    const auto farewell = pack(Farewell());
    for (bool dismissed = false; !dismissed;) {
      attempt([&] {
        for (std::shared_ptr<const std::string> bytes; outbox_.try_pop(bytes);) link.send(0, bytes);
        auto arrival = wait_briefly(link);
        dismissed = arrival && arrival->bytes == *farewell;
        throw_if_interrupted();
        if (arrival && !dismissed && !stopped_) obey(unpack(std::move(arrival->bytes)));
      });
    }
  }

 private:
  void obey(Message message) {
    if (const auto* brief = std::get_if<Brief>(&message)) {
      duty_ = make_duty(games_, *brief, Deadline({.stop = &stopped_}));
    } else if (const auto* start = std::get_if<Start>(&message)) {
      while (std::ssize(threads_) < start->threads)
        threads_.emplace_back([this] { attempt([this] { play(); }); });
    } else if (auto* model = std::get_if<TensorFile>(&message)) {
      duty_->set_weights(std::move(*model));
    } else {
      orders_.push(std::get<Order>(std::move(message)));
    }
  }

  void play() {
    const Duty::Player player = duty_->player();
    for (std::optional<Order> order; orders_.pop(order), order;) {
      const auto began = Clock::now();
      auto games = player(*order);
      if (games.empty()) throw Interrupted();
      outbox_.push(pack(Reply{order->id, seconds_since(began), std::move(games)}));
    }
  }

  // The first failure is reported, and nothing more is obeyed.
  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const InputError& error) {
      fail({Failure::Kind::bad_input, error.what()});
    } catch (const Interrupted&) {
      fail({Failure::Kind::interrupted, {}});
    } catch (const std::exception& error) {
      fail({Failure::Kind::other, error.what()});
    }
  }

  void fail(Failure failure) {
    if (!stopped_.exchange(true)) outbox_.push(pack(std::move(failure)));
  }

  std::span<const GameEntry> games_;
  std::atomic<bool> stopped_ = false;
  std::unique_ptr<Duty> duty_;
  tbb::concurrent_bounded_queue<std::optional<Order>> orders_;  // an empty one ends a thread
  tbb::concurrent_queue<std::shared_ptr<const std::string>> outbox_;
  std::vector<std::jthread> threads_;  // last, so that they end before what they use
};

}  // namespace

void work_as_hand(Link& link, std::span<const GameEntry> games, std::string_view build) {
  link.send(0, pack(Hello{std::string(build), fair_threads(link)}));
  Hand(games).work_until_farewell(link);
  interrupt_requested = false;  // the job's status is rank 0's
  link.send(0, pack(Farewell()));
}

}  // namespace outback::cluster
