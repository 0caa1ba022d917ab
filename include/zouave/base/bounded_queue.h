#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace zouave {

/// Hands values from one thread to another, in order, and slows the producer when it is full.
template <typename Value>
class BoundedQueue {
 public:
  explicit BoundedQueue(size_t capacity) : capacity_(capacity) {}

  /// Waits until the costs of the queued values are under the capacity. False once closed.
  bool push(Value value, size_t cost = 1) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || used_ < capacity_; });
    if (closed_) return false;
    values_.emplace_back(std::move(value), cost);
    used_ += cost;
    changed_.notify_all();
    return true;
  }

  /// Waits for a value. Nothing once the queue is closed and empty.
  std::optional<Value> pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !values_.empty(); });
    if (values_.empty()) return std::nullopt;
    auto [value, cost] = std::move(values_.front());
    values_.pop_front();
    used_ -= cost;
    changed_.notify_all();
    return std::move(value);
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Value, size_t>> values_;
  size_t capacity_;
  size_t used_ = 0;
  bool closed_ = false;
};

}  // namespace zouave
