// Prints the places in a post: where GAZETTEER TEXT
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <iostream>

#include "zouave/base/environment.h"
#include "zouave/base/error.h"
#include "zouave/link/pipeline.h"

int main(int argc, char** argv) try {
  using namespace zouave;
  if (argc != 3) throw Error("usage: where GAZETTEER TEXT");
  spdlog::set_default_logger(spdlog::stderr_color_mt("where"));  // The library logs through spdlog.
  const std::filesystem::path cache = default_cache_folder();
  const std::vector<std::filesystem::path> gazetteers{argv[1]};
  const link::Pipeline pipeline(link::Bundle::load(ZOUAVE_MODEL),
                                kb::Catalog::load(gazetteers, cache), {.cache = cache});
  const std::vector<link::Reading> readings =
      pipeline.locate(std::vector<link::Query>{{argv[2], {}}});
  for (const link::Mention& mention : readings[0].mentions) {
    if (mention.place)
      std::cout << mention.text << '\t' << pipeline.gazetteer()[*mention.place].id << '\n';
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
