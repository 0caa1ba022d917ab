#pragma once

#include "serve_flags.h"
#include "zouave/server/grpc_server.h"
#include "zouave/server/http_server.h"

namespace zouave::cli {

/// The service with its servers and its Kafka worker. Destruction finishes the accepted work.
class Serving {
 public:
  /// `flags` must outlive it.
  explicit Serving(const ServeFlags& flags);
  ~Serving();
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;

  server::Service& service() { return service_; }
  /// Waits for SIGINT or SIGTERM. Throws Error if the Kafka worker fails first.
  void wait() const;

 private:
  void start_http(const ServeFlags& flags);
  void keep_house(const std::stop_token& stop);

  server::Service service_;
  std::jthread housekeeper_;
  std::atomic<bool> has_kafka_failed_ = false;
  std::optional<server::KafkaWorker> kafka_;
  std::optional<server::HttpServer> http_;
  server::GrpcServer grpc_;
};

}  // namespace zouave::cli
