#pragma once

#include <grpcpp/support/status.h>

#include <functional>
#include <string>

#include "zouave/server/metrics.h"

namespace zouave::server {

constexpr const char* kRequestIdHeader = "x-request-id";

/// Runs `handle`, and turns what it throws into a status.
grpc::Status status_of(const std::function<void()>& handle);

/// A call, as the metrics and the log know it. `metrics` must outlive it.
class CallRecord {
 public:
  /// The call keeps `given_id` if it is up to 64 letters, digits and `-_.:`, and else gets its own.
  CallRecord(Metrics& metrics, const char* transport, const char* method,
             std::string_view given_id);

  [[nodiscard]] const std::string& id() const { return id_; }
  /// The status's message stays out of the log, as it may quote the request.
  void end(const grpc::Status& status) const;

 private:
  Metrics& metrics_;
  const char* transport_;
  const char* method_;
  std::string id_;
  Stopwatch stopwatch_;
};

}  // namespace zouave::server
