#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "outback/selfplay/cluster/link.hpp"
#include "outback/selfplay/cluster/messages.hpp"

namespace outback::cluster {

// The other ranks, as rank 0 sees them. One thread at a time may use it.
class Crew {
 public:
  explicit Crew(std::unique_ptr<Link> link);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  // Ends the job. Orders that are still out are dropped.
  ~Crew();

  // Waits for every hand's hello, and refuses one that is not this build. Each is to keep `threads`
  // busy, or else its share of its cores.
  void muster(std::string_view build, std::optional<int> threads);
  int fair_threads() const { return cluster::fair_threads(*link_); }

  // Once, before any order.
  void brief(Brief brief, int threads_for_each_order = 1);
  // How many orders can be worked on at once.
  int threads() const { return threads_; }
  // Each hand gets the latest with its next order.
  void set_weights(std::shared_ptr<const std::string> packed) { weights_ = std::move(packed); }

  bool has_room() const { return freest().room() > 0; }
  void send(Order order, std::function<void(Reply)> done);
  // Waits a moment, and passes on a reply if one has come. A hand's failure is thrown here.
  void poll();

  // By rank, from 1.
  std::vector<std::int64_t> games_played() const;

 private:
  struct Hand {
    int rank = 0;
    int threads = 0;
    int orders = 0;
    double seconds_each = 1;  // a running mean
    std::int64_t games = 0;
    std::shared_ptr<const std::string> weights{};
    Clock::time_point weights_sent{};

    int room() const;
  };

  const Hand& freest() const;

  std::unique_ptr<Link> link_;
  std::vector<Hand> hands_;
  int threads_ = 0;
  std::shared_ptr<const std::string> weights_;
  std::map<std::int64_t, std::function<void(Reply)>> awaited_;  // by the order's id
  std::int64_t next_id_ = 0;
};

}  // namespace outback::cluster
