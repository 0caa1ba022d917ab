#include "support/mock_http.h"

namespace zouave::testing {

MockHttp::MockHttp(httplib::Server::Handler handler) {
  server_.Get(".*", std::move(handler));
  url_ = "http://127.0.0.1:" + std::to_string(server_.bind_to_any_port("127.0.0.1"));
  thread_ = std::jthread([this] { server_.listen_after_bind(); });
  server_.wait_until_ready();
}

MockHttp::~MockHttp() { server_.stop(); }

}  // namespace zouave::testing
