#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace outback {

// Objects that are slow to make, and so are used again. Any thread may take one. It comes back when
// its last user lets go, as it was left.
template <class T>
class Spares {
 public:
  explicit Spares(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {}

  std::shared_ptr<T> take() const {
    std::unique_ptr<T> spare;
    if (const std::scoped_lock lock(shelf_->mutex); !shelf_->unused.empty()) {
      spare = std::move(shelf_->unused.back());
      shelf_->unused.pop_back();
    }
    return {(spare ? std::move(spare) : make_()).release(), [shelf = shelf_](T* unused) {
              const std::scoped_lock lock(shelf->mutex);
              shelf->unused.emplace_back(unused);
            }};
  }

 private:
  struct Shelf {
    std::mutex mutex;
    std::vector<std::unique_ptr<T>> unused;
  };

  std::function<std::unique_ptr<T>()> make_;
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace outback
