#include "zouave/server/grpc_client.h"

#include <grpcpp/grpcpp.h>

#include <mutex>

#include "zouave/base/error.h"
#include "zouave/v1/geolocator.grpc.pb.h"

namespace zouave::server {

struct RemoteStream::State {
  std::string address;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::LocateRequest, v1::LocateResponse>> stream;
  std::mutex write_mutex;
  bool finished = false;
};

RemoteStream::RemoteStream(std::string address, const std::string& token)
    : state_(std::make_unique<State>(std::move(address))) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  if (!token.empty()) state_->context.AddMetadata("authorization", "Bearer " + token);
  const auto channel =
      grpc::CreateCustomChannel(state_->address, grpc::InsecureChannelCredentials(), arguments);
  state_->stream = v1::Geolocator::NewStub(channel)->LocateStream(&state_->context);
}

RemoteStream::~RemoteStream() {
  if (state_->finished) return;
  state_->context.TryCancel();
  state_->stream->Finish().IgnoreError();
}

void RemoteStream::send(const v1::LocateRequest& request) {
  const std::scoped_lock lock(state_->write_mutex);
  if (!state_->finished) state_->stream->Write(request);
}

v1::LocateResponse RemoteStream::receive() {
  v1::LocateResponse response;
  if (state_->stream->Read(&response)) return response;
  const std::scoped_lock lock(state_->write_mutex);
  state_->finished = true;
  throw Error("the call to {} failed: {}", state_->address,
              state_->stream->Finish().error_message());
}

}  // namespace zouave::server
