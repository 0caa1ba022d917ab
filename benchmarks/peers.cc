#include <nlohmann/json.hpp>
#include <print>

#include "client.h"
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
  const testing::RunningServer server(workload.flags());
  call_all(server, sample, sample.size());
  testing::Process peers({environment_value("ZOUAVE_PEERS_PYTHON").value_or("python3"),
                          ZOUAVE_PEERS_SCRIPT, posts, results, workload.gazetteer, ZOUAVE_MODEL,
                          std::to_string(usable_cores())});
  // The script waits after each timed pass, and this service has its turn.
  struct Rates {
    double theirs = 0;
    double ours = 0;
    double always = 0;
    int passes = 0;
  };
  std::map<std::string, Rates> rows;
  for (int pass = 0;; ++pass, peers.write("\n")) {
    const std::vector<std::string> cells =
        split(peers.wait_for_line(std::format("pass {}: ", pass)), '\t');
    if (cells.size() != 2) break;
    Rates& rates = rows[cells[0]];
    ++rates.passes;
    rates.theirs += std::stod(cells[1]);
    rates.ours += unary_rate(server, sample, sample.size());
    if (cells[0].ends_with("pipeline"))
      rates.always += unary_rate(server, sample, sample.size(), v1::RERANK_ALWAYS);
  }
  for (const auto& [name, rates] : rows) {
    std::println("| {} | {:.0f} posts/s | Zouave, at {:.0f}, is {:.2f} times that{} |", name,
                 rates.theirs / rates.passes, rates.ours / rates.passes, rates.ours / rates.theirs,
                 rates.always > 0
                     ? std::format("; {:.2f} with `--rerank always`", rates.always / rates.theirs)
                     : "");
  }
}

}  // namespace zouave::benchmark
