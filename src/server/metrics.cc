#include "zouave/server/metrics.h"

#include <prometheus/text_serializer.h>

namespace zouave::server {
namespace {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;

template <typename Kind>
prometheus::Family<Kind>& family(prometheus::Registry& registry, const std::string& name,
                                 const std::string& help) {
  return prometheus::detail::Builder<Kind>().Name("zouave_" + name).Help(help).Register(registry);
}

Counter& counter(prometheus::Registry& registry, const std::string& name, const std::string& help) {
  return family<Counter>(registry, name + "_total", help).Add({});
}

void observe_seconds(prometheus::Family<Histogram>& histograms, const prometheus::Labels& labels,
                     double seconds) {
  static const Histogram::BucketBoundaries kBounds{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                                   0.1,    0.25,  0.5,    1,     2.5,  10,    60};
  histograms.Add(labels, kBounds).Observe(seconds);
}

}  // namespace

Metrics::Metrics()
    : calls_(family<Counter>(registry_, "calls_total", "Calls that have ended")),
      call_seconds_(family<Histogram>(registry_, "call_seconds", "Duration of successful calls")),
      stage_seconds_(family<Histogram>(registry_, "stage_seconds", "Duration of each stage")),
      posts(counter(registry_, "posts", "Posts answered")),
      failed_posts(counter(registry_, "failed_posts", "Posts answered with an error")),
      repeated_posts(counter(registry_, "repeated_posts", "Posts found in the cache of repeats")),
      place_mentions(counter(registry_, "place_mentions", "Mentions of places")),
      linked_mentions(counter(registry_, "linked_mentions", "Mentions that got a place")),
      refusals(counter(registry_, "refusals", "Calls refused at a limit")),
      reloads(counter(registry_, "reloads", "Reloads that took effect")),
      failed_reloads(counter(registry_, "failed_reloads", "Reloads that left the old model")),
      dead_letters(counter(registry_, "kafka_dead_letters", "Records sent to the dead letters")),
      queue_tokens(family<Gauge>(registry_, "queue_tokens", "Estimated tokens waiting").Add({})),
      kafka_lag(
          family<Gauge>(registry_, "kafka_lag", "Uncommitted records of this worker").Add({})),
      batch_fill(family<Histogram>(registry_, "batch_fill", "Size of batches, over their usual one")
                     .Add({}, Histogram::BucketBoundaries{0.125, 0.25, 0.5, 0.75, 1, 1.5})) {}

void Metrics::count_call(const std::string& transport, const std::string& method,
                         const std::string& code, double seconds) {
  calls_.Add({{"transport", transport}, {"method", method}, {"code", code}}).Increment();
  if (code == "OK")
    observe_seconds(call_seconds_, {{"transport", transport}, {"method", method}}, seconds);
}

void Metrics::observe(const std::string& stage, double seconds) {
  observe_seconds(stage_seconds_, {{"stage", stage}}, seconds);
}

std::string Metrics::exposition() const {
  return prometheus::TextSerializer().Serialize(registry_.Collect());
}

}  // namespace zouave::server
