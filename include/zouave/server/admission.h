#pragma once

#include <array>
#include <memory>
#include <mutex>

namespace zouave::server {

struct Load {
  size_t tokens = 0;
  size_t bytes = 0;
};

/// Bounds the calls that are accepted and not yet answered. Small and large calls each have the
/// limit to themselves, so that neither kind shuts the other out. Thread-safe.
class Admission {
 public:
  static constexpr size_t kMaxSmallTokens = 1000;
  /// About what an open call takes besides its posts.
  static constexpr size_t kCallBytes = size_t{16} << 10;

  explicit Admission(Load limit) : limit_(limit) {}

  /// Counts a call until the result is destroyed, which must be before this object is. Throws
  /// Overloaded if it does not fit; one that is alone of its kind always does.
  [[nodiscard]] std::shared_ptr<void> admit(Load call);

 private:
  Load limit_;
  std::mutex mutex_;
  std::array<Load, 2> used_{};
};

}  // namespace zouave::server
