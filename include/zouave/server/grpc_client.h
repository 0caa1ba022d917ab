#pragma once

#include <memory>
#include <string>

#include "zouave/v1/geolocator.pb.h"

namespace zouave::server {

/// A LocateStream call. One thread may send while another receives.
class RemoteStream {
 public:
  RemoteStream(std::string address, const std::string& token);
  ~RemoteStream();

  /// A failure shows in `receive`.
  void send(const v1::LocateRequest& request);
  /// The response to the oldest unanswered request. Throws Error if the call has failed.
  v1::LocateResponse receive();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::server
