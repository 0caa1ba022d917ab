#pragma once

#include <chrono>
#include <utility>

namespace zouave {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return Seconds(Clock::now() - start_).count(); }
  /// The same, and starts again.
  double lap_seconds() { return std::exchange(*this, Stopwatch()).seconds(); }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  Clock::time_point start_ = Clock::now();
};

}  // namespace zouave
