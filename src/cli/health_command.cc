#include "commands.h"
#include "serve_flags.h"
#include "zouave/server/grpc_client.h"

namespace zouave::cli {

void add_health_command(CLI::App& app) {
  const auto flags = std::make_shared<ServeFlags>();
  CLI::App& command =
      *app.add_subcommand("health", "Succeed if the server that has these flags is serving");
  command.add_option("--listen", flags->grpc_address, "Its address and port for gRPC")
      ->envname("ZOUAVE_LISTEN")
      ->capture_default_str();
  command.add_option("--tls-cert", flags->access.certificate, "Set if it has TLS")
      ->envname("ZOUAVE_TLS_CERT");
  command.callback([flags] { server::check_health(flags->grpc_address, flags->access); });
}

}  // namespace zouave::cli
