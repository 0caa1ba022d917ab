#include <sched.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <print>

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

constexpr double kOverload = 10;

std::vector<CallOutcome> flood(const testing::RunningServer& server, Posts posts,
                               size_t posts_per_call, double capacity, double seconds) {
  const double calls_per_s = kOverload * capacity / static_cast<double>(posts_per_call);
  return call_at_random(server, posts,
                        {calls_per_s, static_cast<size_t>(calls_per_s * seconds), posts_per_call,
                         std::chrono::seconds(5)});
}

// Short posts are likelier to fit a deadline, so capacity is measured on those that a flood lets
// in.
std::vector<std::string> accepted_posts(const testing::RunningServer& server, Posts posts,
                                        size_t posts_per_call) {
  const double capacity = unary_rate(server, posts.first(1000), 100);
  std::vector<std::string> accepted;
  for (const CallOutcome& outcome : flood(server, posts, posts_per_call, capacity, 30)) {
    if (outcome.code == grpc::OK)
      accepted.insert(accepted.end(), outcome.posts.begin(), outcome.posts.end());
  }
  return accepted;
}

}  // namespace

void measure_overload(const Workload& workload, size_t posts_per_call) {
  constexpr size_t kMinutes = 5;
  constexpr size_t kCallers = 16;
  constexpr double kFillSeconds = 5;  // Until the queue is full, work starts faster than it ends.
  const Cores cores;
  move_threads(getpid(), cores.server);
  const testing::RunningServer server(workload.flags());
  move_threads(getpid(), cores.client);
  const auto usual = accepted_posts(server, workload.posts, posts_per_call);
  const auto capacity = [&] {
    return static_cast<double>(usual.size()) /
           seconds_for([&] { call_all(server, usual, posts_per_call, kCallers); });
  };

  const double before = capacity();
  auto calls = std::async(std::launch::async, [&] {
    return flood(server, workload.posts, posts_per_call, before, kFillSeconds + 60 * kMinutes);
  });
  std::vector<double> memory_mb;
  for (size_t minute = 0; minute < kMinutes; ++minute) {
    calls.wait_for(std::chrono::minutes(1));
    memory_mb.push_back(server.process.memory_mb("VmRSS"));
  }
  const std::vector<CallOutcome> outcomes = calls.get();
  const double after = capacity();
  move_threads(getpid(), cores.all);

  std::println("| capacity, before and after | {:.0f} and {:.0f} posts/s | |", before, after);
  for (size_t minute = 0; minute < kMinutes; ++minute) {
    const auto answered = std::ranges::count_if(outcomes, [&](const CallOutcome& outcome) {
      return outcome.code == grpc::OK &&
             std::floor((outcome.due_s + outcome.latency_s - kFillSeconds) / 60) ==
                 static_cast<double>(minute);
    });
    const double rate = static_cast<double>(answered * posts_per_call) / 60;
    std::println("| answered in time, minute {} | {:.0f} posts/s in {:.0f} MB | {:.2f} |",
                 minute + 1, rate, memory_mb[minute], rate / std::max(before, after));
  }
  const auto answered = std::ranges::count(outcomes, grpc::OK, &CallOutcome::code);
  const auto refused = std::ranges::count(outcomes, grpc::RESOURCE_EXHAUSTED, &CallOutcome::code);
  std::println("| calls answered, refused, and neither | {}, {}, {} | |", answered, refused,
               std::ssize(outcomes) - answered - refused);
}

}  // namespace zouave::benchmark
