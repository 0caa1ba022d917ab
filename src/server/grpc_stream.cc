#include "grpc_stream.h"

namespace zouave::server {

void GrpcStream::start(const std::function<void()>& check) {
  self_ = shared_from_this();
  advance([&] {
    const grpc::Status status = status_of([&] {
      check();
      lane_ = service_.open_stream();
    });
    if (!status.ok()) outcome_ = status;
  });
}

void GrpcStream::advance(const std::function<void()>& change) {
  const std::shared_ptr<GrpcStream> keep = shared_from_this();
  const std::scoped_lock lock(mutex_);
  if (is_finished_) return;
  change();
  if (!is_finished_ && !is_writing_ && !responses_.empty() && lane_) {
    is_writing_ = true;
    StartWrite(&responses_.front());
  }
  if (!outcome_ && !is_reading_ && open_bytes_ < service_.stream_window_bytes()) {
    is_reading_ = true;
    StartRead(&request_);
  }
  if (outcome_ && !is_finished_ && !is_writing_ && (open_bytes_ == 0 || !lane_)) {
    is_finished_ = true;
    lane_.reset();
    record_.end(*outcome_);
    Finish(*outcome_);
  }
}

void GrpcStream::OnReadDone(bool ok) {
  advance([&] {
    if (!ok && !outcome_) outcome_ = grpc::Status::OK;
    if (outcome_) return;
    open_bytes_ += open_request_bytes_.emplace_back(window_bytes(request_));
    const grpc::Status status = status_of([&] {
      service_.send(*lane_, std::move(request_), [weak = weak_from_this()](auto response) {
        if (const auto stream = weak.lock())
          stream->advance([&] { stream->responses_.push_back(std::move(response)); });
      });
    });
    is_reading_ = false;
    if (status.ok()) return;
    open_bytes_ -= open_request_bytes_.back();
    open_request_bytes_.pop_back();
    outcome_ = status;
  });
}

void GrpcStream::OnWriteDone(bool ok) {
  advance([&] {
    is_writing_ = false;
    responses_.pop_front();
    open_bytes_ -= open_request_bytes_.front();
    open_request_bytes_.pop_front();
    since_last_write_ = {};
    if (!ok) abandon();
  });
}

void GrpcStream::abandon() {
  outcome_ = grpc::Status::CANCELLED;
  lane_.reset();
}

void GrpcStream::OnCancel() {
  advance([&] { abandon(); });
}

void GrpcStream::OnDone() { const std::shared_ptr<GrpcStream> last = std::move(self_); }

void GrpcStream::wind_down() {
  advance([&] {
    if (!outcome_) outcome_.emplace(grpc::UNAVAILABLE, "the server is stopping");
  });
}

double GrpcStream::idle_seconds() const {
  const std::scoped_lock lock(mutex_);
  return open_bytes_ > 0 ? 0 : since_last_write_.seconds();
}

}  // namespace zouave::server
