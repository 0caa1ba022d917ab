#include "commands.h"
#include "serving.h"

namespace zouave::cli {

void add_serve_command(CLI::App& app) {
  const auto flags = std::make_shared<ServeFlags>();
  CLI::App& command = *app.add_subcommand("serve", "Answer gRPC and HTTP calls, and serve the map");
  flags->add_to(command);
  flags->add_kafka_flags_to(command);
  command.callback([flags] { Serving(*flags).wait(); });
}

}  // namespace zouave::cli
