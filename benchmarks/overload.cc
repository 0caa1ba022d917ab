#include <algorithm>
#include <future>
#include <iostream>

#include "client.h"

namespace zouave::benchmark {

void measure_overload(const Workload& workload, size_t posts_per_call) {
  constexpr size_t kMinutes = 5;

  constexpr double kOverload = 10;
  const Posts posts = workload.posts;
  const testing::RunningServer server(workload.flags());
  call_all(server, posts.first(1000), 100);
  const double before = unary_rate(server, posts, posts.size());
  const double calls_per_s = kOverload * before / static_cast<double>(posts_per_call);
  auto calls = std::async(std::launch::async, [&] {
    return call_at_random(server, posts,
                          {calls_per_s, static_cast<size_t>(calls_per_s * 60 * kMinutes),
                           posts_per_call, std::chrono::seconds(5)});
  });
  std::vector<double> memory_mb;
  for (size_t minute = 0; minute < kMinutes; ++minute) {
    calls.wait_for(std::chrono::minutes(1));
    memory_mb.push_back(server.process.memory_mb("VmRSS"));
  }
  const std::vector<CallOutcome> outcomes = calls.get();
  const double peak = std::max(before, unary_rate(server, posts, posts.size()));

  std::cout << std::format("| capacity, the higher of before and after | {:.0f} posts/s | 1 |\n",
                           peak);
  for (size_t minute = 0; minute < kMinutes; ++minute) {
    const auto answered = std::ranges::count_if(outcomes, [&](const CallOutcome& outcome) {
      return outcome.code == grpc::OK &&
             static_cast<size_t>(outcome.due_s + outcome.latency_s) / 60 == minute;
    });
    const double rate = static_cast<double>(answered * posts_per_call) / 60;
    std::cout << std::format(
        "| answered in time, minute {} | {:.0f} posts/s in {:.0f} MB | {:.2f} |\n", minute + 1,
        rate, memory_mb[minute], rate / peak);
  }
  const auto answered = std::ranges::count(outcomes, grpc::OK, &CallOutcome::code);
  const auto refused = std::ranges::count(outcomes, grpc::RESOURCE_EXHAUSTED, &CallOutcome::code);
  std::cout << std::format("| calls answered, refused, and neither | {}, {}, {} | |\n", answered,
                           refused, std::ssize(outcomes) - answered - refused);
}

}  // namespace zouave::benchmark
