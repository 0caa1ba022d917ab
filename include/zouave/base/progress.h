#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

namespace zouave {

/// Reports a long job on standard error: a bar on a terminal, a line now and then elsewhere, and
/// nothing for a job that ends quickly. Thread-safe.
class Progress {
 public:
  /// A `total` of 0 is unknown.
  Progress(std::string job, size_t total, size_t already_done = 0);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(size_t count, std::string_view detail = {});

 private:
  using Clock = std::chrono::steady_clock;
  std::mutex mutex_;
  std::string job_;
  size_t total_;
  size_t first_;
  size_t done_;
  bool on_terminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point reported_ = started_;
};

}  // namespace zouave
