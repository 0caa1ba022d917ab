#pragma once

#include <grpcpp/support/server_callback.h>

#include <deque>
#include <mutex>

#include "call_record.h"
#include "zouave/server/service.h"

namespace zouave::server {

/// A LocateStream call. It stops reading while a window's worth of requests is unanswered or its
/// responses are unread, so a slow reader holds no thread and delays nobody else. Thread-safe.
// NOLINTNEXTLINE(misc-multiple-inheritance): gRPC's reactions and the workers share its ownership.
class GrpcStream final : public grpc::ServerBidiReactor<v1::LocateRequest, v1::LocateResponse>,
                         public std::enable_shared_from_this<GrpcStream> {
 public:
  GrpcStream(Service& service, CallRecord record) : service_(service), record_(std::move(record)) {}

  /// Serves the call if `check` does not throw. The object then keeps itself until the call is
  /// over.
  void start(const std::function<void()>& check);
  /// Reads no more, and ends with UNAVAILABLE once the requests that were read are answered.
  void wind_down();
  /// How long it has had nothing to answer.
  [[nodiscard]] double idle_seconds() const;

  void OnReadDone(bool ok) override;
  void OnWriteDone(bool ok) override;
  void OnCancel() override;
  void OnDone() override;

 private:
  void abandon();
  /// Applies a change of state, then starts whatever may start.
  void advance(const std::function<void()>& change);

  Service& service_;
  CallRecord record_;
  std::shared_ptr<GrpcStream> self_;
  // Reactions may run inside the calls that start operations.
  mutable std::recursive_mutex mutex_;
  Service::Lane lane_;
  v1::LocateRequest request_;
  std::deque<size_t> open_request_bytes_;  ///< Of those whose response is not written yet.
  size_t open_bytes_ = 0;
  std::deque<v1::LocateResponse> responses_;
  std::optional<grpc::Status> outcome_;  ///< Set once there is no more to read.
  Stopwatch since_last_write_;
  bool is_reading_ = false;
  bool is_writing_ = false;
  bool is_finished_ = false;
};

}  // namespace zouave::server
