#pragma once

#include "zouave/server/access.h"
#include "zouave/server/service.h"

namespace zouave::server {

/// Serves the API as JSON, its OpenAPI description and the map, from construction until
/// destruction, which lets accepted calls finish. The service must outlive it.
class HttpServer {
 public:
  /// Port 0 takes a free one. Throws Error if it cannot or may not listen.
  HttpServer(Service& service, const std::string& address, const Access& access);
  ~HttpServer();

  [[nodiscard]] int port() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::server
