#include "zouave/server/grpc_server.h"

#include <arpa/inet.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <openssl/crypto.h>

#include "grpc/health/v1/health.pb.h"
#include "zouave/base/bounded_queue.h"
#include "zouave/base/error.h"
#include "zouave/io/messages.h"
#include "zouave/v1/geolocator.grpc.pb.h"

namespace zouave::server {
namespace {

using namespace std::chrono_literals;

constexpr auto kShutdownGrace = 25s;

grpc::Status check(const v1::LocateRequest& request) {
  if (!request.feed().empty())
    return {grpc::UNIMPLEMENTED, "feeds are not available; leave `feed` empty"};
  try {
    io::check_request(request);
    return grpc::Status::OK;
  } catch (const Error& fault) {
    return {grpc::INVALID_ARGUMENT, fault.what()};
  }
}

// False if the caller left, or its deadline passed, before the response was ready.
bool await(const Batcher::Ticket& ticket, const grpc::ServerContext& context) {
  while (!ticket.wait_for(20ms)) {
    if (context.IsCancelled()) return false;
  }
  return true;
}

class Service final : public v1::Geolocator::Service {
 public:
  Service(Batcher& batcher, v1::InfoResponse info, const std::string& token)
      : batcher_(batcher),
        info_(std::move(info)),
        authorization_(token.empty() ? "" : "Bearer " + token) {}

  grpc::Status Locate(grpc::ServerContext* context, const v1::LocateRequest* request,
                      v1::LocateResponse* response) override {
    if (auto status = authorize(*context); !status.ok()) return status;
    if (auto status = check(*request); !status.ok()) return status;
    auto ticket = batcher_.try_submit(*request);
    if (!ticket) return {grpc::RESOURCE_EXHAUSTED, "the queue is full; try again later"};
    if (!await(*ticket, *context)) return grpc::Status::CANCELLED;
    *response = ticket->take();
    return grpc::Status::OK;
  }

  grpc::Status LocateStream(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::LocateResponse, v1::LocateRequest>* stream) override {
    grpc::Status status = authorize(*context);
    BoundedQueue<Batcher::Ticket> tickets(batcher_.options().stream_window_bytes());
    const std::jthread writer([&] {
      while (auto ticket = tickets.pop()) {
        if (!await(*ticket, *context) || !stream->Write(ticket->take())) break;
      }
      tickets.close();
    });
    for (v1::LocateRequest request; status.ok() && stream->Read(&request);) {
      status = check(request);
      if (status.ok() && !tickets.push(batcher_.submit(request), Batcher::cost_bytes(request) + 1))
        break;
    }
    tickets.close();
    return status;
  }

  grpc::Status Info(grpc::ServerContext* context, const v1::InfoRequest* /*request*/,
                    v1::InfoResponse* response) override {
    *response = info_;
    return authorize(*context);
  }

 private:
  [[nodiscard]] grpc::Status authorize(const grpc::ServerContext& context) const {
    if (authorization_.empty()) return grpc::Status::OK;
    const auto given = context.client_metadata().find("authorization");
    const bool matches =
        given != context.client_metadata().end() && given->second.size() == authorization_.size() &&
        CRYPTO_memcmp(given->second.data(), authorization_.data(), authorization_.size()) == 0;
    return matches ? grpc::Status::OK
                   : grpc::Status(grpc::UNAUTHENTICATED, "the token is missing or wrong");
  }

  Batcher& batcher_;
  v1::InfoResponse info_;
  std::string authorization_;
};

bool is_local(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  in_addr parsed{};
  const bool in_loopback_range = inet_pton(AF_INET, host.c_str(), &parsed) == 1 &&
                                 ntohl(parsed.s_addr) >> 24 == IN_LOOPBACKNET;
  return in_loopback_range || host == "localhost" || host == "[::1]" ||
         address.starts_with("unix:");
}

}  // namespace

void GrpcOptions::check() const {
  if (!is_local(address) && token.empty() && !allow_unauthenticated) {
    throw Error(
        "{} is open to other machines; set --token, or --allow-unauthenticated if something else "
        "guards it",
        address);
  }
}

struct GrpcServer::State {
  State(Batcher& batcher, v1::InfoResponse info, const std::string& token)
      : service(batcher, std::move(info), token) {}

  Service service;
  std::unique_ptr<grpc::Server> server;
  int port = 0;
};

GrpcServer::GrpcServer(Batcher& batcher, v1::InfoResponse info, const GrpcOptions& options)
    : state_(std::make_unique<State>(batcher, std::move(info), options.token)) {
  options.check();
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.AddListeningPort(options.address, grpc::InsecureServerCredentials(), &state_->port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // A second server must fail, not share.
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.RegisterService(&state_->service);
  state_->server = builder.BuildAndStart();
  if (!state_->server) throw Error("cannot listen on {}", options.address);
  state_->server->GetHealthCheckService()->SetServingStatus(v1::Geolocator::service_full_name(),
                                                            true);
}

GrpcServer::~GrpcServer() {
  state_->server->GetHealthCheckService()->Shutdown();
  state_->server->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
}

int GrpcServer::port() const { return state_->port; }

}  // namespace zouave::server
