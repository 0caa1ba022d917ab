#pragma once

#include "zouave/server/service.h"

namespace zouave::server {

/// Gives a feed's situation, then each change of it. The service must outlive it.
class Watch {
 public:
  static constexpr int kMaxWatchers = 64;

  /// Throws Error for a bad request, and Overloaded if there are too many watchers.
  Watch(Service& service, v1::SituationRequest request);
  ~Watch() { --service_.watchers_; }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  /// Nothing once `is_wanted` turns false or the service stops.
  std::optional<v1::Situation> next(const std::function<bool()>& is_wanted);

 private:
  Service& service_;
  v1::SituationRequest request_;
  std::optional<std::tuple<const void*, uint64_t, std::string>> seen_;
  std::chrono::steady_clock::time_point not_before_;
};

}  // namespace zouave::server
