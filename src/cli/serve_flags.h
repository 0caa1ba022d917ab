#pragma once

#include "flags.h"
#include "zouave/server/access.h"
#include "zouave/server/kafka_worker.h"

namespace zouave::cli {

constexpr const char* kDefaultGrpcAddress = "127.0.0.1:50051";

struct ServeFlags {
  ServiceFlags service;
  server::Access access;
  std::string grpc_address = kDefaultGrpcAddress;
  std::string http_address;  ///< By default, the next port of the same host.
  std::string tile_url;
  std::string tile_attribution;
  server::KafkaOptions kafka;

  void add_to(CLI::App& app);
  void add_kafka_flags_to(CLI::App& app);
};

/// Adds the flags of the token and of TLS, which a server and its clients share.
void add_access_flags(CLI::App& app, server::Access& access);

}  // namespace zouave::cli
