#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/process.h"
#include "zouave/base/stopwatch.h"

namespace zouave::benchmark {

using Posts = std::span<const std::string>;

struct Workload {
  std::string file;
  std::vector<std::string> posts;
  std::string gazetteer;

  /// For the program, with its cache of repeats off.
  [[nodiscard]] testing::Arguments flags(testing::Arguments more = {}) const {
    more.insert(more.end(), {"--gazetteer", gazetteer, "--repeat-cache", "0"});
    return more;
  }
};

double seconds_for(const auto& action) {
  const Stopwatch stopwatch;
  action();
  return stopwatch.seconds();
}

/// Each prints rows of a Markdown table.
void measure_encoder(const Workload& workload);
void measure_encoder_on_cuda(const Workload& workload);
void measure_interfaces(const Workload& workload);
void measure_latency(const Workload& workload);
void measure_overload(const Workload& workload, size_t posts_per_call);
void measure_peers(const Workload& workload);
void measure_large_gazetteer(const Workload& workload);
void measure_import(const Workload& workload);

}  // namespace zouave::benchmark
