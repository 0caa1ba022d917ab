#include <iostream>
#include <map>
#include <print>

#include "benchmark.h"
#include "zouave/base/error.h"
#include "zouave/base/parallel.h"
#include "zouave/io/post_reader.h"

int main(int argc, char** argv) try {
  using namespace zouave::benchmark;
  const std::map<std::string, void (*)(const Workload&)> parts{
      {"encoder", measure_encoder},
      {"encoder-cuda", measure_encoder_on_cuda},
      {"interfaces", measure_interfaces},
      {"latency", measure_latency},
      {"overload", [](const Workload& workload) { measure_overload(workload, 64); }},
      {"overload-small", [](const Workload& workload) { measure_overload(workload, 16); }},
      {"overload-single", [](const Workload& workload) { measure_overload(workload, 1); }},
      {"service",
       [](const Workload& workload) {
         measure_interfaces(workload);
         measure_latency(workload);
       }},
      {"peers", measure_peers},
      {"scale", measure_large_gazetteer},
      {"import", measure_import}};
  const std::vector<std::string> chosen(argv + std::min(argc, 3), argv + argc);
  if (argc < 3 ||
      !std::ranges::all_of(chosen, [&](const std::string& name) { return parts.contains(name); }))
    throw zouave::Error(
        "usage: scripts/benchmark POSTS GAZETTEER [PART]...; docs/performance.md names the parts");
  zouave::keep_freed_memory();
  Workload workload{.file = argv[1], .gazetteer = argv[2]};
  zouave::io::PostReader reader(workload.file);
  while (const auto record = reader.next()) workload.posts.push_back(record->post.text());
  if (workload.posts.size() < 1000) throw zouave::Error("the benchmark needs at least 1,000 posts");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::println("| measure | result | ratio |\n| --- | --- | --- |");
  for (const std::string& name :
       chosen.empty() ? std::vector<std::string>{"encoder", "service"} : chosen)
    parts.at(name)(workload);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
