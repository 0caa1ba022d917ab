#include <algorithm>
#include <csignal>
#include <deque>
#include <future>
#include <print>

#include "client.h"
#include "turns.h"
#include "zouave/base/error.h"

namespace zouave::benchmark {
namespace {

using testing::Process;
using testing::RunningServer;

std::vector<double> sorted_latencies_ms(const std::vector<CallOutcome>& outcomes) {
  std::vector<double> latencies;
  for (const CallOutcome& outcome : outcomes) {
    if (outcome.code != grpc::OK) throw Error("a call failed below the server's capacity");
    latencies.push_back(1000 * outcome.latency_s);
  }
  std::ranges::sort(latencies);
  return latencies;
}

}  // namespace

void measure_interfaces(const Workload& workload) {
  const Posts posts = workload.posts;
  std::deque<RunningServer> servers;
  std::vector<Contestant> contestants;
  const auto add = [&](const std::string& name, auto send, const testing::Arguments& more = {}) {
    const RunningServer& server = servers.emplace_back(workload.flags(more));
    call_all(server, posts.first(300), 100);
    server.process.signal(SIGSTOP);
    contestants.push_back(
        {name, server.process.id(), std::async(std::launch::async, send, std::cref(server))});
  };
  const auto unary = [&](size_t posts_per_call, size_t callers) {
    return [=](const RunningServer& server) { call_all(server, posts, posts_per_call, callers); };
  };
  add(std::format("`Locate`, {} posts a call", posts.size()), unary(posts.size(), 1));
  add("`Locate`, 16 posts a call, one caller", unary(16, 1));
  add("`Locate`, one post a call, 64 callers", unary(1, 64));
  add("`LocateStream`, 16 posts a message",
      [&](const RunningServer& server) { stream_all(server, posts, 16); });
  add("`Locate`, `--threads 1`", unary(posts.size(), 1), {"--threads", "1"});
  Process command(testing::zouave_command({"locate", workload.file}, workload.flags()));
  std::ignore = command.wait_for_line("Gazetteer: ");
  command.signal(SIGSTOP);
  contestants.push_back(
      {"`zouave locate`, after start-up", command.id(), std::async(std::launch::async, [&] {
         if (const auto outcome = command.wait(); outcome.status != 0)
           throw Error("locate failed: {}", outcome.err);
       })});
  take_turns(contestants);
  for (const Contestant& contestant : contestants) {
    std::println("| {} | {:.0f} posts/s | {:.2f} |", contestant.name,
                 static_cast<double>(posts.size()) / contestant.seconds,
                 contestants[0].seconds / contestant.seconds);
  }
}

void measure_latency(const Workload& workload) {
  const Posts posts = workload.posts;
  Process(testing::zouave_command({"kb", "index"}, workload.flags())).wait();
  const Stopwatch starting;
  const RunningServer server(workload.flags());
  const double start_s = starting.seconds();
  call_all(server, posts.first(1000), 100);
  const double capacity = unary_rate(server, posts, posts.size());
  const auto busy =
      sorted_latencies_ms(call_at_random(server, posts, {0.7 * capacity, posts.size()}));
  const auto idle = sorted_latencies_ms(call_at_random(server, posts, {20, 400}));
  std::println("| one post on an idle server, median | {:.1f} ms | |", idle[idle.size() / 2]);
  std::println("| one post at 70% of {:.0f} posts/s, median | {:.1f} ms | |", capacity,
               busy[busy.size() / 2]);
  std::println("| the same, 99th percentile | {:.1f} ms | |", busy[busy.size() * 99 / 100]);
  std::println("| start with a cached index | {:.2f} s | |", start_s);
  std::println("| the server's peak memory | {:.0f} MB | |", server.process.memory_mb("VmHWM"));
}

}  // namespace zouave::benchmark
