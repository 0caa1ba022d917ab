#pragma once

#include <memory>
#include <string>

#include "zouave/server/access.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::server {

/// A LocateStream call. One thread may send while another receives.
class RemoteStream {
 public:
  /// It speaks TLS if `access` has an authority.
  RemoteStream(std::string address, const Access& access);
  ~RemoteStream();

  /// A failure shows in `receive`.
  void send(const v1::LocateRequest& request);
  /// The response to the oldest unanswered request. Throws Error if the call has failed.
  v1::LocateResponse receive();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws Error unless the server that has this address and access is serving. Nothing secret is
/// sent, so its certificate is not verified.
void check_health(const std::string& address, const Access& server_access);

}  // namespace zouave::server
