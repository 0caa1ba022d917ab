#pragma once

#include "benchmark.h"

namespace zouave::benchmark {

/// Sends every post through `Locate`. Throws Error if a call fails.
void call_all(const testing::RunningServer& server, Posts posts, size_t posts_per_call,
              size_t callers = 1, v1::Rerank rerank = v1::RERANK_AUTO);

/// Posts a second, for the same from one caller.
double unary_rate(const testing::RunningServer& server, Posts posts, size_t posts_per_call,
                  v1::Rerank rerank = v1::RERANK_AUTO);

/// Sends every post through one `LocateStream`. Throws Error if it fails.
void stream_all(const testing::RunningServer& server, Posts posts, size_t posts_per_message);

struct Arrivals {
  double calls_per_s = 0;
  size_t calls = 0;
  size_t posts_per_call = 1;
  std::chrono::seconds deadline{60};
};

struct CallOutcome {
  grpc::StatusCode code = grpc::UNKNOWN;
  Posts posts;
  double due_s = 0;      ///< From the first call.
  double latency_s = 0;  ///< From when it was due, so that a late caller hides no delay.
};

/// Makes calls at random times, whether or not the earlier ones are answered.
std::vector<CallOutcome> call_at_random(const testing::RunningServer& server, Posts posts,
                                        const Arrivals& arrivals);

}  // namespace zouave::benchmark
