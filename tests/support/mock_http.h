#pragma once

#include <httplib.h>

#include <string>
#include <thread>

namespace zouave::testing {

/// Answers every GET with `handler`, on a free loopback port.
class MockHttp {
 public:
  explicit MockHttp(httplib::Server::Handler handler);
  ~MockHttp();

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  httplib::Server server_;
  std::string url_;
  std::jthread thread_;
};

}  // namespace zouave::testing
