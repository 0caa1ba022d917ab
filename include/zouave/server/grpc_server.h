#pragma once

#include "zouave/server/access.h"
#include "zouave/server/service.h"

namespace zouave::server {

/// Serves Geolocator, health and reflection from construction until destruction, which reports
/// "not serving" and lets accepted calls finish. The service must outlive it.
class GrpcServer {
 public:
  /// Port 0 takes a free one. Throws Error if it cannot or may not listen.
  GrpcServer(Service& service, const std::string& address, const Access& access);
  ~GrpcServer();

  [[nodiscard]] int port() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::server
