#include <iostream>

#include "benchmark.h"
#include "zouave/base/error.h"
#include "zouave/base/parallel.h"
#include "zouave/io/post_reader.h"

int main(int argc, char** argv) try {
  if (argc < 2) throw zouave::Error("usage: scripts/benchmark POSTS [FLAG OF zouave serve]...");
  zouave::keep_freed_memory();
  zouave::benchmark::Workload workload{.file = argv[1], .flags = {argv + 2, argv + argc}};
  zouave::io::PostReader reader(workload.file);
  while (const auto record = reader.next()) workload.posts.push_back(record->text);
  if (workload.posts.size() < 1000) throw zouave::Error("the benchmark needs at least 1,000 posts");
  std::cout << std::unitbuf << "| measure | result | ratio |\n| --- | --- | --- |\n";
  zouave::benchmark::measure_encoder(workload);
  zouave::benchmark::measure_service(workload);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
