#include "zouave/server/grpc_client.h"

#include <grpcpp/grpcpp.h>

#include <mutex>

#include "grpc/health/v1/health.grpc.pb.h"
#include "zouave/base/error.h"
#include "zouave/base/files.h"
#include "zouave/v1/geolocator.grpc.pb.h"

namespace zouave::server {

namespace {

std::shared_ptr<grpc::ChannelCredentials> credentials_for(const Access& access) {
  if (access.authority.empty() && access.certificate.empty())
    return grpc::InsecureChannelCredentials();
  if (access.authority.empty()) throw Error("TLS needs --tls-ca, to verify the server");
  if (access.certificate.empty() != access.key.empty())
    throw Error("--tls-cert and --tls-key go together");
  const auto content = [](const std::filesystem::path& file) {
    return file.empty() ? "" : read_file(file);
  };
  return grpc::SslCredentials(
      {content(access.authority), content(access.key), content(access.certificate)});
}

std::shared_ptr<grpc::ChannelCredentials> unverified_tls() {
  grpc::experimental::TlsChannelCredentialsOptions options;
  options.set_verify_server_certs(false);
  options.set_check_call_host(false);
  options.set_certificate_verifier(std::make_shared<grpc::experimental::NoOpCertificateVerifier>());
  return grpc::experimental::TlsCredentials(options);
}

}  // namespace

void check_health(const std::string& address, const Access& server_access) {
  using grpc::health::v1::HealthCheckResponse;
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto channel = grpc::CreateCustomChannel(
      address,
      server_access.certificate.empty() ? grpc::InsecureChannelCredentials() : unverified_tls(),
      arguments);
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(5));
  HealthCheckResponse response;
  const auto status = grpc::health::v1::Health::NewStub(channel)->Check(&context, {}, &response);
  if (!status.ok()) throw Error("{} does not answer: {}", address, status.error_message());
  if (response.status() != HealthCheckResponse::SERVING) throw Error("{} is not serving", address);
}

struct RemoteStream::State {
  std::string address;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::LocateRequest, v1::LocateResponse>> stream;
  std::mutex write_mutex;
  bool finished = false;
};

RemoteStream::RemoteStream(std::string address, const Access& access)
    : state_(std::make_unique<State>(std::move(address))) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  if (!access.token.empty()) state_->context.AddMetadata("authorization", "Bearer " + access.token);
  const auto channel =
      grpc::CreateCustomChannel(state_->address, credentials_for(access), arguments);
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
