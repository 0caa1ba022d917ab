#include <spdlog/spdlog.h>

#include <csignal>
#include <semaphore>

#include "commands.h"
#include "flags.h"
#include "zouave/server/grpc_server.h"
#include "zouave/server/processor.h"

namespace zouave::cli {
namespace {

struct ServeFlags {
  EngineFlags engine;
  server::GrpcOptions grpc;
};

// Releasing a semaphore is safe in a signal handler.
std::counting_semaphore<> stop_requests(0);

void serve(const ServeFlags& flags) {
  flags.grpc.check();
  const Engine engine = flags.engine.load();
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { stop_requests.release(); });
  server::Batcher batcher(server::processor_for(*engine.pipeline), flags.engine.batcher_options());
  const server::GrpcServer server(batcher, engine.info, flags.grpc);
  const std::string& address = flags.grpc.address;
  spdlog::info("Listening on {}", address.ends_with(":0") ? address.substr(0, address.size() - 1) +
                                                                std::to_string(server.port())
                                                          : address);
  stop_requests.acquire();
  spdlog::info("Finishing the accepted calls");
}

}  // namespace

void add_serve_command(CLI::App& app) {
  const auto flags = std::make_shared<ServeFlags>();
  CLI::App& command = *app.add_subcommand("serve", "Answer gRPC calls");
  command.add_option("--listen", flags->grpc.address, "Address and port")
      ->envname("ZOUAVE_LISTEN")
      ->capture_default_str();
  command.add_option("--token", flags->grpc.token, "The bearer token that calls must give")
      ->envname("ZOUAVE_TOKEN");
  command
      .add_flag("--allow-unauthenticated", flags->grpc.allow_unauthenticated,
                "Listen beyond loopback without a token")
      ->envname("ZOUAVE_ALLOW_UNAUTHENTICATED");
  flags->engine.add_to(command);
  command.callback([flags] { serve(*flags); });
}

}  // namespace zouave::cli
