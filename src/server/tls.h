#pragma once

#include <openssl/ssl.h>

#include "zouave/server/access.h"

namespace zouave::server {

/// Gives a server's context its certificate and its clients' authority. A client that shows no
/// certificate still connects, so that health probes work. Throws Error, naming the file.
void set_up_tls(SSL_CTX& context, const Access& access);

}  // namespace zouave::server
