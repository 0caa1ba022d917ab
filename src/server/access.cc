#include "zouave/server/access.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>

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

void Access::check_address(const std::string& address) const {
  if (is_loopback(host_of(address)) || address.starts_with("unix:") || !token.empty() ||
      allow_unauthenticated)
    return;
  throw Error(
      "{} is open to other machines; set --token, or --allow-unauthenticated if something else "
      "guards it",
      address);
}

bool Access::admits(std::string_view authorization) const {
  const std::string expected = "Bearer " + token;
  return token.empty() ||
         (authorization.size() == expected.size() &&
          CRYPTO_memcmp(authorization.data(), expected.data(), expected.size()) == 0);
}

}  // namespace zouave::server
