#pragma once

#include "zouave/server/access.h"
#include "zouave/server/service.h"

namespace zouave::server {

/// Serves Geolocator, health and reflection from construction until destruction, which begins the
/// service's shutdown, reports "not serving" and waits for the accepted work. The service must
/// outlive it.
class GrpcServer {
 public:
  static constexpr size_t kMaxStreams = 256;

  /// Port 0 takes a free one. Throws Error if it cannot or may not listen.
  GrpcServer(Service& service, const std::string& address, const Access& access);
  ~GrpcServer();

  [[nodiscard]] int port() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::server
