#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>
#include <span>
#include <thread>

#include "benchmark.h"
#include "support/process.h"
#include "zouave/base/error.h"
#include "zouave/base/parallel.h"

namespace zouave::benchmark {
namespace {

using testing::RunningServer;

using Clock = std::chrono::steady_clock;

v1::LocateRequest request_for(Posts posts, v1::Rerank rerank = v1::RERANK_AUTO) {
  v1::LocateRequest request;
  request.set_rerank(rerank);
  for (const std::string& text : posts) request.add_posts()->set_text(text);
  return request;
}

void call(const RunningServer& server, const v1::LocateRequest& request) {
  grpc::ClientContext context;
  v1::LocateResponse response;
  const grpc::Status status = server.stub->Locate(&context, request, &response);
  if (response.results_size() != request.posts_size())
    throw Error("a call failed: {}", status.error_message());
}

double rate(Posts posts, const auto& action) {
  return static_cast<double>(posts.size()) / seconds_for(action);
}

void stream_all(const RunningServer& server, Posts posts) {
  constexpr size_t kPostsPerMessage = 16;
  grpc::ClientContext context;
  const auto stream = server.stub->LocateStream(&context);
  const std::jthread writer([&] {
    for (size_t i = 0; i < posts.size(); i += kPostsPerMessage)
      stream->Write(request_for(posts.subspan(i, std::min(kPostsPerMessage, posts.size() - i))));
    stream->WritesDone();
  });
  size_t answered = 0;
  for (v1::LocateResponse response; stream->Read(&response);) answered += response.results().size();
  if (!stream->Finish().ok() || answered != posts.size()) throw Error("the stream failed");
}

// Posts arrive at random, at a mean rate, and are timed from then: a late caller hides no delay.
std::vector<double> latencies_ms(const RunningServer& server, Posts posts, double posts_per_s) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): runs must be comparable.
  std::exponential_distribution<double> gap_s(posts_per_s);
  std::vector<Clock::time_point> arrivals{Clock::now() + std::chrono::milliseconds(100)};
  while (arrivals.size() < posts.size())
    arrivals.push_back(arrivals.back() +
                       std::chrono::nanoseconds(std::lround(gap_s(random) * 1e9)));
  std::vector<double> latencies(posts.size());
  for_each_slice(posts.size(), 1, 64, [&](size_t i, size_t) {
    std::this_thread::sleep_until(arrivals[i]);
    call(server, request_for(posts.subspan(i, 1)));
    latencies[i] = std::chrono::duration<double, std::milli>(Clock::now() - arrivals[i]).count();
  });
  std::ranges::sort(latencies);
  return latencies;
}

double cli_rate(const Workload& workload) {
  testing::Process process(testing::zouave_command({"locate", workload.file}, workload.flags()));
  std::ignore = process.wait_for_line("Gazetteer: ");
  return rate(workload.posts, [&] {
    if (const auto outcome = process.wait(); outcome.status != 0)
      throw Error("locate failed: {}", outcome.err);
  });
}

}  // namespace

double unary_rate(const RunningServer& server, Posts posts, size_t posts_per_call, size_t callers,
                  v1::Rerank rerank) {
  return rate(posts, [&] {
    for_each_slice(posts.size(), posts_per_call, callers, [&](size_t begin, size_t end) {
      call(server, request_for(posts.subspan(begin, end - begin), rerank));
    });
  });
}

double peak_memory_mb(const testing::Process& process) {
  std::ifstream status(std::format("/proc/{}/status", process.id()));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) * 1024 / 1e6;
  }
  return 0;
}

void measure_service(const Workload& workload) {
  const Posts posts = workload.posts;
  testing::Process(testing::zouave_command({"kb", "index"}, workload.flags())).wait();
  std::unique_ptr<RunningServer> started;
  const double start_s =
      seconds_for([&] { started = std::make_unique<RunningServer>(workload.flags()); });
  const RunningServer& server = *started;
  unary_rate(server, posts.first(1000), 100, 1);

  const double capacity = unary_rate(server, posts, posts.size(), 1);
  const auto row = [&](const std::string& name, double posts_per_s) {
    std::cout << std::format("| {} | {:.0f} posts/s | {:.2f} |\n", name, posts_per_s,
                             posts_per_s / capacity);
  };
  row(std::format("`Locate`, {} posts a call", posts.size()), capacity);
  row("`Locate`, 16 posts a call, one caller", unary_rate(server, posts, 16, 1));
  row("`Locate`, one post a call, 64 callers", unary_rate(server, posts, 1, 64));
  row("`LocateStream`, 16 posts a message", rate(posts, [&] { stream_all(server, posts); }));
  row("`zouave locate`, after start-up", cli_rate(workload));
  row("`Locate`, `--rerank never`", unary_rate(server, posts, posts.size(), 1, v1::RERANK_NEVER));
  row("`Locate`, `--rerank always`, first 1000 posts",
      unary_rate(server, posts.first(1000), 1000, 1, v1::RERANK_ALWAYS));
  testing::Arguments one_core = workload.flags();
  one_core.insert(one_core.end(), {"--threads", "1"});
  row("`Locate`, `--threads 1`", unary_rate(RunningServer(one_core), posts, posts.size(), 1));

  const auto idle = latencies_ms(server, posts.first(300), 40);
  const auto busy = latencies_ms(server, posts.first(posts.size() / 2), 0.7 * capacity);
  std::cout << std::format("| one post on an idle server, median | {:.1f} ms | |\n",
                           idle[idle.size() / 2])
            << std::format("| one post at 70% of capacity, 99th percentile | {:.1f} ms | |\n",
                           busy[busy.size() * 99 / 100])
            << std::format("| start with a cached index | {:.2f} s | |\n", start_s)
            << std::format("| the server's peak memory | {:.0f} MB | |\n",
                           peak_memory_mb(server.process));
}

}  // namespace zouave::benchmark
