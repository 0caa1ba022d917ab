#pragma once

#include "flags.h"
#include "zouave/server/grpc_server.h"
#include "zouave/server/http_server.h"

namespace zouave::cli {

struct ServeFlags {
  ServiceFlags service;
  server::Access access;
  std::string grpc_address = "127.0.0.1:50051";
  std::string http_address;  ///< By default, the next port of the same host.
  std::string tile_url;
  std::string tile_attribution;

  void add_to(CLI::App& app);
};

/// The service with its gRPC and HTTP servers. Destruction lets accepted calls finish.
class Serving {
 public:
  explicit Serving(const ServeFlags& flags);
  ~Serving();
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;

  server::Service& service() { return service_; }

 private:
  void start_http(const ServeFlags& flags);

  Engine engine_;
  server::Service service_;
  std::optional<server::HttpServer> http_;
  server::GrpcServer grpc_;
};

/// Whether SIGINT or SIGTERM has come, or comes within `timeout`, to a process that is serving.
bool wait_for_stop(std::chrono::nanoseconds timeout);
void wait_for_stop();

}  // namespace zouave::cli
