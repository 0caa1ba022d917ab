#include "zouave/server/grpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include "grpc/health/v1/health.pb.h"
#include "zouave/base/bounded_queue.h"
#include "zouave/base/error.h"
#include "zouave/v1/geolocator.grpc.pb.h"

namespace zouave::server {
namespace {

using grpc::ServerContext;
using grpc::Status;

constexpr std::chrono::seconds kShutdownGrace(25);

class Handlers final : public v1::Geolocator::Service {
 public:
  using Api = server::Service;

  Handlers(Api& api, Access access) : api_(api), access_(std::move(access)) {}

  Status Locate(ServerContext* context, const v1::LocateRequest* request,
                v1::LocateResponse* response) override {
    return guarded(*context, [&] {
      Api::Call call = api_.submit(*request, Api::WhenFull::kRefuse);
      if (call.wait([&] { return !context->IsCancelled(); })) *response = call.take();
    });
  }

  Status LocateStream(
      ServerContext* context,
      grpc::ServerReaderWriter<v1::LocateResponse, v1::LocateRequest>* stream) override {
    BoundedQueue<Api::Call> calls(api_.stream_window_bytes());
    const std::jthread writer([&] {
      while (auto call = calls.pop()) {
        if (!call->wait([&] { return !context->IsCancelled(); }) || !stream->Write(call->take()))
          break;
      }
      calls.close();
    });
    Status status = guarded(*context, [&] {
      for (v1::LocateRequest request; stream->Read(&request);) {
        if (!calls.push(api_.submit(request, Api::WhenFull::kWait),
                        Batcher::cost_bytes(request) + 64))
          break;
      }
    });
    calls.close();
    return status;
  }

  Status Info(ServerContext* context, const v1::InfoRequest* /*request*/,
              v1::InfoResponse* response) override {
    return guarded(*context, [&] { *response = api_.info(); });
  }

  Status GetSituation(ServerContext* context, const v1::SituationRequest* request,
                      v1::Situation* response) override {
    return guarded(*context, [&] { *response = api_.situation(*request); });
  }

  Status WatchSituation(ServerContext* context, const v1::SituationRequest* request,
                        grpc::ServerWriter<v1::Situation>* stream) override {
    return guarded(*context, [&] {
      Api::Watch watch(api_, *request);
      while (const auto situation = watch.next([&] { return !context->IsCancelled(); })) {
        if (!stream->Write(*situation)) break;
      }
    });
  }

  Status ListFeeds(ServerContext* context, const v1::ListFeedsRequest* /*request*/,
                   v1::FeedList* response) override {
    return guarded(*context, [&] { *response = api_.list_feeds(); });
  }

  Status DeleteFeed(ServerContext* context, const v1::DeleteFeedRequest* request,
                    v1::FeedList* response) override {
    return guarded(*context, [&] { *response = api_.delete_feed(*request); });
  }

 private:
  Status guarded(const ServerContext& context, const std::function<void()>& handle) const try {
    const auto given = context.client_metadata().find("authorization");
    const bool is_given = given != context.client_metadata().end();
    if (!access_.admits(is_given ? std::string_view(given->second.data(), given->second.size())
                                 : ""))
      return {grpc::UNAUTHENTICATED, "the token is missing or wrong"};
    handle();
    return context.IsCancelled() ? Status::CANCELLED : Status::OK;
  } catch (const Overloaded& fault) {
    return {grpc::RESOURCE_EXHAUSTED, fault.what()};
  } catch (const Error& fault) {
    return {grpc::INVALID_ARGUMENT, fault.what()};
  }

  Api& api_;
  Access access_;
};

}  // namespace

struct GrpcServer::State {
  State(Service& service, const Access& access) : handlers(service, access) {}

  Handlers handlers;
  std::unique_ptr<grpc::Server> server;
  int port = 0;
};

GrpcServer::GrpcServer(Service& service, const std::string& address, const Access& access)
    : state_(std::make_unique<State>(service, access)) {
  access.check_address(address);
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &state_->port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // A second server must fail, not share.
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);

  builder.RegisterService(&state_->handlers);
  state_->server = builder.BuildAndStart();
  if (!state_->server) throw Error("cannot listen on {}", address);
  state_->server->GetHealthCheckService()->SetServingStatus(v1::Geolocator::service_full_name(),
                                                            true);
}

GrpcServer::~GrpcServer() {
  state_->server->GetHealthCheckService()->Shutdown();
  state_->server->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
}

int GrpcServer::port() const { return state_->port; }

}  // namespace zouave::server
