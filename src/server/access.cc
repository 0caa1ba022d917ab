#include "zouave/server/access.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>

#include "tls.h"
#include "zouave/base/error.h"

namespace zouave::server {

std::string host_of(const std::string& address) {
  return address.ends_with(']') ? address : address.substr(0, address.rfind(':'));
}

bool is_loopback(const std::string& host) {
  in_addr parsed{};
  const bool in_range = inet_pton(AF_INET, host.c_str(), &parsed) == 1 &&
                        ntohl(parsed.s_addr) >> 24 == IN_LOOPBACKNET;
  return in_range || host == "localhost" || host == "[::1]";
}

void Access::check_server(const std::string& address) const {
  if (!is_loopback(host_of(address)) && !address.starts_with("unix:") && !may_face_network()) {
    throw Error(
        "{} is open to other machines; set --token or --tls-ca, or --allow-unauthenticated if "
        "something else guards it",
        address);
  }
  if (certificate.empty() && key.empty() && authority.empty()) return;
  if (certificate.empty() || key.empty()) throw Error("TLS needs both --tls-cert and --tls-key");
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> trial(SSL_CTX_new(TLS_server_method()),
                                                                SSL_CTX_free);
  set_up_tls(*trial, *this);
}

void Access::check_caller(std::string_view authorization, bool has_trusted_certificate) const {
  if (!authority.empty() && !has_trusted_certificate)
    throw Unauthenticated("a client certificate is needed");
  const std::string expected = "Bearer " + token;
  if (!token.empty() &&
      (authorization.size() != expected.size() ||
       CRYPTO_memcmp(authorization.data(), expected.data(), expected.size()) != 0))
    throw Unauthenticated("the token is missing or wrong");
}

}  // namespace zouave::server
