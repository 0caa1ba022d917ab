#include "tls.h"

#include <openssl/err.h>

#include "zouave/base/error.h"

namespace zouave::server {

void set_up_tls(SSL_CTX& context, const Access& access) {
  const auto check = [](int outcome, const std::filesystem::path& file, const char* role) {
    const char* reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    if (outcome != 1)
      throw Error("{} is not usable as {}, in PEM: {}", file.string(), role,
                  reason != nullptr ? reason : "it cannot be read");
  };
  SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION);
  // Without this, OpenSSL would ask the terminal for a key's passphrase.
  SSL_CTX_set_default_passwd_cb(&context, [](char*, int, int, void*) { return -1; });
  check(SSL_CTX_use_certificate_chain_file(&context, access.certificate.c_str()),
        access.certificate, "a certificate");
  check(SSL_CTX_use_PrivateKey_file(&context, access.key.c_str(), SSL_FILETYPE_PEM), access.key,
        "the certificate's key");
  check(SSL_CTX_check_private_key(&context), access.key, "the certificate's key");
  if (access.authority.empty()) return;
  check(SSL_CTX_load_verify_file(&context, access.authority.c_str()), access.authority,
        "an authority's certificate");
  SSL_CTX_set_verify(&context, SSL_VERIFY_PEER, nullptr);
  // A server that verifies clients refuses to resume their sessions unless these have a name.
  constexpr std::array<unsigned char, 1> kSessionName{'z'};
  SSL_CTX_set_session_id_context(&context, kSessionName.data(), kSessionName.size());
}

}  // namespace zouave::server
