#pragma once

#include <string>
#include <string_view>

namespace zouave::server {

/// Who may call, over gRPC and HTTP alike.
struct Access {
  std::string token;                   ///< If set, calls need "authorization: Bearer <token>".
  bool allow_unauthenticated = false;  ///< Needed to listen beyond loopback without a token.

  /// Throws Error if the address is open to other machines and nothing protects it.
  void check_address(const std::string& address) const;
  [[nodiscard]] bool admits(std::string_view authorization) const;
};

/// "host:port" without its port.
std::string host_of(const std::string& address);
bool is_loopback(const std::string& host);

}  // namespace zouave::server
