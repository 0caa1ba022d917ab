#include <iostream>

#include "commands.h"
#include "flags.h"
#include "zouave/io/result_writer.h"

namespace zouave::cli {

void add_kb_command(CLI::App& app) {
  const auto flags = std::make_shared<EngineFlags>();
  CLI::App& kb = *app.add_subcommand("kb", "Work with gazetteers")->require_subcommand(1);
  CLI::App& index = *kb.add_subcommand(
      "index", "Fill the cache ahead of a first start, and describe what is in use");
  flags->add_to(index);
  index.callback([flags] { std::cout << io::to_json(flags->load().info) << '\n'; });
}

}  // namespace zouave::cli
