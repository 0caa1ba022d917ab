#include "zouave/server/grpc_server.h"

#include <absl/cleanup/cleanup.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <sched.h>

#include "grpc/health/v1/health.pb.h"
#include "grpc_call.h"
#include "grpc_stream.h"
#include "watch.h"
#include "zouave/base/error.h"
#include "zouave/base/files.h"
#include "zouave/v1/geolocator.grpc.pb.h"

namespace zouave::server {
namespace {

using namespace std::chrono_literals;
using grpc::CallbackServerContext;
using grpc::ServerContext;
using grpc::Status;

// A Locate call. It holds no thread while it waits, so an overload costs only memory, which
// admission bounds.
class LocateCall final : public grpc::ServerUnaryReactor {
 public:
  LocateCall(CallRecord record, v1::LocateResponse& response,
             const std::function<Service::Lane(Service::Reply)>& submit)
      : record_(std::move(record)) {
    const Status status = status_of([&] {
      lane_ = submit([this, &response, is_ended = is_ended_](v1::LocateResponse made) {
        if (is_ended->exchange(true)) return;  // This object may be gone.
        response = std::move(made);
        end(Status::OK);
      });
    });
    if (!status.ok() && !is_ended_->exchange(true)) end(status);
  }

  void OnCancel() override {
    if (!is_ended_->exchange(true)) end(Status::CANCELLED);
  }
  void OnDone() override { delete this; }

 private:
  void end(const Status& status) {
    record_.end(status);
    Finish(status);
  }

  CallRecord record_;
  std::shared_ptr<std::atomic<bool>> is_ended_ = std::make_shared<std::atomic<bool>>(false);
  Service::Lane lane_;
};

using Api = v1::Geolocator;

class Handlers final
    : public Api::WithCallbackMethod_Locate<Api::WithCallbackMethod_LocateStream<Api::Service>> {
 public:
  Handlers(server::Service& service, Access access)
      : service_(service), access_(std::move(access)) {}

  grpc::ServerUnaryReactor* Locate(CallbackServerContext* context, const v1::LocateRequest* request,
                                   v1::LocateResponse* response) override {
    return new LocateCall(begin_call(*context, "Locate", service_.metrics()), *response,
                          [&](server::Service::Reply reply) {
                            check_caller(*context, access_);
                            return service_.locate(*request, context->deadline(), std::move(reply));
                          });
  }

  grpc::ServerBidiReactor<v1::LocateRequest, v1::LocateResponse>* LocateStream(
      CallbackServerContext* context) override {
    const auto stream = std::make_shared<GrpcStream>(
        service_, begin_call(*context, "LocateStream", service_.metrics()));
    stream->start([&] {
      check_caller(*context, access_);
      const std::scoped_lock lock(streams_mutex_);
      std::erase_if(streams_, [](const auto& other) { return other.expired(); });
      if (streams_.size() >= GrpcServer::kMaxStreams)
        throw Overloaded("there are {} streams already", streams_.size());
      streams_.push_back(stream);
    });
    return stream.get();
  }

  Status Info(ServerContext* context, const v1::InfoRequest* /*request*/,
              v1::InfoResponse* response) override {
    return answer(*context, "Info", [&] { *response = service_.info(); });
  }

  Status Reload(ServerContext* context, const v1::ReloadRequest* /*request*/,
                v1::InfoResponse* response) override {
    return answer(*context, "Reload", [&] { *response = service_.reload(); });
  }

  Status GetSituation(ServerContext* context, const v1::SituationRequest* request,
                      v1::Situation* response) override {
    return answer(*context, "GetSituation", [&] { *response = service_.situation(*request); });
  }

  Status WatchSituation(ServerContext* context, const v1::SituationRequest* request,
                        grpc::ServerWriter<v1::Situation>* stream) override {
    return answer(*context, "WatchSituation", [&] {
      Watch watch(service_, *request);
      while (const auto situation = watch.next([&] { return !context->IsCancelled(); })) {
        if (!stream->Write(*situation)) break;
      }
    });
  }

  Status ListFeeds(ServerContext* context, const v1::ListFeedsRequest* /*request*/,
                   v1::FeedList* response) override {
    return answer(*context, "ListFeeds", [&] { *response = service_.list_feeds(); });
  }

  Status DeleteFeed(ServerContext* context, const v1::DeleteFeedRequest* request,
                    v1::FeedList* response) override {
    return answer(*context, "DeleteFeed", [&] { *response = service_.delete_feed(*request); });
  }

  // Open streams may go on for a while, as most end by themselves. Quiet ones need not.
  void finish_accepted_work() {
    constexpr double kStreamGraceSeconds = 25;
    constexpr double kQuietSeconds = 1;
    service_.begin_shutdown();
    for (const Stopwatch stopping;; std::this_thread::sleep_for(20ms)) {
      const bool is_late = stopping.seconds() > kStreamGraceSeconds;
      const auto streams = open_streams();
      for (const auto& stream : streams) {
        if (is_late || stream->idle_seconds() > kQuietSeconds) stream->wind_down();
      }
      if ((is_late || streams.empty()) && service_.is_idle()) return;
    }
  }

 private:
  std::vector<std::shared_ptr<GrpcStream>> open_streams() {
    std::vector<std::shared_ptr<GrpcStream>> open;
    const std::scoped_lock lock(streams_mutex_);
    for (const auto& weak : streams_) {
      if (auto stream = weak.lock()) open.push_back(std::move(stream));
    }
    return open;
  }

  Status answer(ServerContext& context, const char* method, const std::function<void()>& handle) {
    const CallRecord record = begin_call(context, method, service_.metrics());
    Status status = status_of([&] {
      check_caller(context, access_);
      handle();
    });
    record.end(status);
    return status;
  }

  server::Service& service_;
  Access access_;
  std::mutex streams_mutex_;
  std::vector<std::weak_ptr<GrpcStream>> streams_;
};

std::shared_ptr<grpc::ServerCredentials> credentials_for(const Access& access) {
  if (access.certificate.empty()) return grpc::InsecureServerCredentials();
  // A client that shows no certificate still connects, so that health probes work.
  grpc::SslServerCredentialsOptions options(access.authority.empty()
                                                ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                                : GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_key_cert_pairs.push_back({read_file(access.key), read_file(access.certificate)});
  if (!access.authority.empty()) options.pem_root_certs = read_file(access.authority);
  return grpc::SslServerCredentials(options);
}

// Threads that are started while the result lives wait for a busy core rather than take it. gRPC's
// then handle several calls at each waking, so a flood of refusals costs the workers less.
auto start_threads_as_patient() {
  const sched_param none{};
  const bool is_changed =
      sched_getscheduler(0) == SCHED_OTHER && sched_setscheduler(0, SCHED_BATCH, &none) == 0;
  return absl::Cleanup([=] {
    if (is_changed) sched_setscheduler(0, SCHED_OTHER, &none);
  });
}

}  // namespace

struct GrpcServer::State {
  State(Service& service, const Access& access) : handlers(service, access) {}

  Handlers handlers;
  std::unique_ptr<grpc::Server> server;
  int port = 0;
};

GrpcServer::GrpcServer(Service& service, const std::string& address, const Access& access)
    : state_(std::make_unique<State>(service, access)) {
  constexpr int kMaxThreads = 4 * Watch::kMaxWatchers;
  access.check_server(address);
  const auto patient = start_threads_as_patient();
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, credentials_for(access), &state_->port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // A second server must fail, not share.
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxThreads));
  builder.RegisterService(&state_->handlers);
  state_->server = builder.BuildAndStart();
  if (!state_->server) throw Error("cannot listen on {}", address);
  state_->server->GetHealthCheckService()->SetServingStatus(Api::service_full_name(), true);
}

GrpcServer::~GrpcServer() {
  constexpr auto kLastWritesGrace = 10s;
  state_->server->GetHealthCheckService()->Shutdown();
  state_->handlers.finish_accepted_work();
  state_->server->Shutdown(std::chrono::system_clock::now() + kLastWritesGrace);
}

int GrpcServer::port() const { return state_->port; }

}  // namespace zouave::server
