#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace zouave::benchmark {

struct Workload {
  std::string file;
  std::vector<std::string> posts;
  std::vector<std::string> flags;  ///< For the program.
};

double seconds_for(const auto& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Each prints rows of a Markdown table.
void measure_encoder(const Workload& workload);
void measure_service(const Workload& workload);

}  // namespace zouave::benchmark
