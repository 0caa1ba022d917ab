#pragma once

#include <memory>
#include <string>

#include "zouave/server/batcher.h"

namespace zouave::server {

constexpr int kMaxRequestBytes = 16 << 20;

struct GrpcOptions {
  std::string address = "127.0.0.1:50051";  ///< Port 0 takes a free one.
  std::string token;                        ///< If set, calls need "authorization: Bearer <token>".
  bool allow_unauthenticated = false;       ///< Needed to listen beyond loopback without a token.

  /// Throws Error if the address is open to other machines and nothing protects it.
  void check() const;
};

/// Serves Geolocator, health and reflection from construction until destruction, which reports
/// "not serving" and lets accepted calls finish. The batcher must outlive it.
class GrpcServer {
 public:
  /// Throws Error if it cannot listen.
  GrpcServer(Batcher& batcher, v1::InfoResponse info, const GrpcOptions& options);
  ~GrpcServer();

  [[nodiscard]] int port() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::server
