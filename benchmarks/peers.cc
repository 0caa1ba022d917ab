#include <iostream>
#include <nlohmann/json.hpp>

#include "benchmark.h"
#include "zouave/base/environment.h"
#include "zouave/base/error.h"
#include "zouave/base/parallel.h"
#include "zouave/base/resources.h"

namespace zouave::benchmark {
namespace {

std::string output_of(const testing::Arguments& command) {
  const testing::Outcome outcome = testing::Process(command).wait();
  if (outcome.status != 0) throw Error("{} failed: {}", command[0], outcome.err);
  return outcome.out;
}

}  // namespace

void measure_peers(const Workload& workload) {
  constexpr size_t kSamplePosts = 500;
  constexpr int kPasses = 8;
  std::vector<std::string> sample;
  std::string lines;
  for (size_t i = 0; i < kSamplePosts; ++i) {
    sample.push_back(workload.posts[i * workload.posts.size() / kSamplePosts]);
    lines += nlohmann::json{{"text", sample.back()}}.dump() + "\n";
  }
  // The peers have random weights, so they are given this service's mentions and candidates.
  const testing::TemporaryFolder folder;
  const std::string posts = folder.with("posts.jsonl", lines);
  const std::string results =
      folder.with("results.jsonl", output_of(testing::zouave_command(
                                       {"locate", posts, "--candidates", "10"}, workload.flags())));
  const std::string table = output_of({environment_value("ZOUAVE_PEERS_PYTHON").value_or("python3"),
                                       ZOUAVE_PEERS_SCRIPT, posts, results, workload.gazetteer,
                                       ZOUAVE_DEFAULT_MODEL, std::to_string(usable_cores())});

  const testing::RunningServer server(workload.flags());
  unary_rate(server, sample, sample.size(), 1);
  std::vector<std::string> passes;
  for (int pass = 0; pass < kPasses; ++pass)
    passes.insert(passes.end(), sample.begin(), sample.end());
  const double ours = unary_rate(server, passes, sample.size(), 1);
  const double always = unary_rate(server, sample, sample.size(), 1, v1::RERANK_ALWAYS);
  double fastest_pipeline = 0;
  std::cout << std::format("| Zouave through gRPC | {:.0f} posts/s | 1 |\n", ours);
  for (const std::string& line : split(table, '\n')) {
    const std::vector<std::string> cells = split(line, '\t');
    if (cells.size() != 3) continue;
    const double rate = std::stod(cells[2]);
    if (cells[1] == "the paper's pipeline") fastest_pipeline = std::max(fastest_pipeline, rate);
    std::cout << std::format("| {}, {} | {:.0f} posts/s | Zouave is {:.2f} times that |\n",
                             cells[0], cells[1], rate, ours / rate);
  }
  std::cout << std::format(
      "| Zouave with `--rerank always` | {:.0f} posts/s | {:.2f} times the fastest pipeline |\n",
      always, always / fastest_pipeline);
}

}  // namespace zouave::benchmark
