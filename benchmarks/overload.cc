#include <sched.h>

#include <algorithm>
#include <future>
#include <iostream>

#include "client.h"
#include "zouave/base/error.h"

namespace zouave::benchmark {
namespace {

void move_threads(pid_t process, const cpu_set_t& cores) {
  for (const auto& thread :
       std::filesystem::directory_iterator(std::format("/proc/{}/task", process)))
    sched_setaffinity(std::stoi(thread.path().filename()), sizeof cores, &cores);
}

// Real callers are on other machines, so the client gets one core and the server all the others.
struct Cores {
  Cores() {
    sched_getaffinity(0, sizeof all, &all);
    if (CPU_COUNT(&all) < 2) throw Error("an overload needs two cores");
    int first = 0;
    while (CPU_ISSET(first, &all) == 0) ++first;
    CPU_SET(first, &client);
    CPU_XOR(&server, &all, &client);
  }

  cpu_set_t all{};
  cpu_set_t client{};
  cpu_set_t server{};
};

}  // namespace

void measure_overload(const Workload& workload, size_t posts_per_call) {
  constexpr size_t kMinutes = 5;
  constexpr double kOverload = 10;
  constexpr size_t kCallers = 16;
  const Posts posts = workload.posts;
  const Cores cores;
  move_threads(getpid(), cores.server);
  const testing::RunningServer server(workload.flags());
  move_threads(getpid(), cores.client);
  call_all(server, posts.first(1000), 100);
  const auto capacity = [&] {
    return static_cast<double>(posts.size()) /
           seconds_for([&] { call_all(server, posts, posts_per_call, kCallers); });
  };
  const double before = capacity();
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
  const double after = capacity();
  const double peak = std::max(before, after);
  move_threads(getpid(), cores.all);
  const auto all_bytes = static_cast<double>(text_bytes(posts));

  std::cout << std::format(
      "| capacity, before and after | {:.0f} and {:.0f} posts/s | 1 for the higher |\n", before,
      after);
  for (size_t minute = 0; minute < kMinutes; ++minute) {
    // Short posts are likelier to be accepted, so answers count by their length.
    double share = 0;
    for (const CallOutcome& outcome : outcomes) {
      if (outcome.code == grpc::OK &&
          static_cast<size_t>(outcome.due_s + outcome.latency_s) / 60 == minute)
        share += static_cast<double>(outcome.text_bytes) / all_bytes;
    }
    const double rate = share * static_cast<double>(posts.size()) / 60;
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
