#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "support/process.h"

namespace zouave::benchmark {

using Posts = std::span<const std::string>;

struct Workload {
  std::string file;
  std::vector<std::string> posts;
  std::string gazetteer;

  /// For the program, with its cache of repeats off.
  [[nodiscard]] testing::Arguments flags() const {
    return {"--gazetteer", gazetteer, "--repeat-cache", "0"};
  }
};

double seconds_for(const auto& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Posts a second through `Locate`.
double unary_rate(const testing::RunningServer& server, Posts posts, size_t posts_per_call,
                  size_t callers, v1::Rerank rerank = v1::RERANK_AUTO);

/// 0 once the process has ended.
double peak_memory_mb(const testing::Process& process);

/// Each prints rows of a Markdown table.
void measure_encoder(const Workload& workload);
void measure_service(const Workload& workload);
void measure_peers(const Workload& workload);
void measure_large_gazetteer(const Workload& workload);
void measure_import(const Workload& workload);

}  // namespace zouave::benchmark
