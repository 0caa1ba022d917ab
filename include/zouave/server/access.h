#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace zouave::server {

/// What one side of a call, over gRPC or HTTP, shows and asks for. The files are in PEM.
struct Access {
  std::string token;                   ///< If set, calls need "authorization: Bearer <token>".
  std::filesystem::path certificate;   ///< This side's. A server that has one speaks only TLS.
  std::filesystem::path key;           ///< The certificate's.
  std::filesystem::path authority;     ///< If set, it must have signed the other side's.
  bool allow_unauthenticated = false;  ///< Needed to listen beyond loopback without either.

  /// Throws Error if the address is open to other machines and nothing protects it, or if the files
  /// of TLS are unusable.
  void check_server(const std::string& address) const;
  /// Throws Unauthenticated unless the caller has shown all that is asked for.
  void check_caller(std::string_view authorization, bool has_trusted_certificate) const;
  [[nodiscard]] bool may_face_network() const {
    return !token.empty() || !authority.empty() || allow_unauthenticated;
  }
};

/// "host:port" without its port.
std::string host_of(const std::string& address);
bool is_loopback(const std::string& host);

}  // namespace zouave::server
