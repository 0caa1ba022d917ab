#pragma once

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <string>

#include "zouave/base/stopwatch.h"

namespace zouave::server {

/// What a service counts; docs/monitoring.md describes each. Thread-safe.
class Metrics {
  prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& calls_;
  prometheus::Family<prometheus::Histogram>& call_seconds_;
  prometheus::Family<prometheus::Histogram>& stage_seconds_;

 public:
  Metrics();

  void count_call(const std::string& transport, const std::string& method, const std::string& code,
                  double seconds);
  void observe(const std::string& stage, double seconds);
  /// Prometheus's text format.
  [[nodiscard]] std::string exposition() const;

  prometheus::Counter& posts;
  prometheus::Counter& failed_posts;
  prometheus::Counter& repeated_posts;
  prometheus::Counter& place_mentions;
  prometheus::Counter& linked_mentions;
  prometheus::Counter& refusals;
  prometheus::Counter& reloads;
  prometheus::Counter& failed_reloads;
  prometheus::Counter& dead_letters;
  prometheus::Gauge& queue_tokens;
  prometheus::Gauge& kafka_lag;
  prometheus::Histogram& batch_fill;
};

}  // namespace zouave::server
