#include "zouave/server/http_server.h"

// The library's default of 5 would drop connections in a burst.
#define CPPHTTPLIB_LISTEN_BACKLOG 1024
#include <absl/strings/numbers.h>
#include <google/protobuf/json/json.h>
#include <httplib.h>

#include "call_record.h"
#include "routes.h"
#include "tls.h"
#include "watch.h"
#include "zouave/base/error.h"
#include "zouave/base/json.h"
#include "zouave/base/resources.h"
#include "zouave/io/result_writer.h"

namespace zouave::server {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kJson = "application/json";

void refuse(Response& response, int status, std::string_view cause) {
  response.status = status;
  response.set_content(json_line(nlohmann::json{{"error", cause}}), kJson);
}

template <typename Message>
Message message_of(const Request& request) {
  nlohmann::json parameters = nlohmann::json::object();
  for (const auto& [name, value] : request.params) parameters[name] = value;
  Message message;
  const auto status = google::protobuf::json::JsonStringToMessage(
      request.method == "POST" ? request.body : json_line(parameters), &message);
  if (!status.ok())
    throw Error("not a {}: {:.300}", Message::descriptor()->name(), status.message());
  return message;
}

void refuse(Response& response, const grpc::Status& status) {
  static const std::map<grpc::StatusCode, int> kStatuses{{grpc::UNAUTHENTICATED, 401},
                                                         {grpc::PERMISSION_DENIED, 403},
                                                         {grpc::FAILED_PRECONDITION, 409},
                                                         {grpc::RESOURCE_EXHAUSTED, 429},
                                                         {grpc::INTERNAL, 500},
                                                         {grpc::UNAVAILABLE, 503}};
  const auto known = kStatuses.find(status.error_code());
  refuse(response, known != kStatuses.end() ? known->second : 400, status.error_message());
  if (response.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  if (response.status == 429) response.set_header("Retry-After", "1");
}

std::unique_ptr<httplib::Server> server_for(const std::string& address, const Access& access) {
  access.check_server(address);
  if (access.certificate.empty()) return std::make_unique<httplib::Server>();
  return std::make_unique<httplib::SSLServer>([&](httplib::tls::ctx_t context) {
    set_up_tls(*static_cast<SSL_CTX*>(context), access);
    return true;
  });
}

}  // namespace

class HttpServer::State {
 public:
  State(Service& service, const std::string& address, Access access)
      : service_(service), access_(std::move(access)), server_(server_for(address, access_)) {
    configure();
    add_api();
    add_page();
    std::string host = host_of(address);
    const bool has_port =
        absl::SimpleAtoi(address.substr(std::min(host.size() + 1, address.size())), &port) &&
        port >= 0 && port < 65'536;
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    if (has_port && port == 0) {
      port = server_->bind_to_any_port(host);
    } else if (!has_port || !server_->bind_to_port(host, port)) {
      port = -1;
    }
    if (port < 0) throw Error("cannot listen on {}", address);
    listener_ = std::jthread([this] { server_->listen_after_bind(); });
    server_->wait_until_ready();
  }
  ~State() { server_->stop(); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  int port = 0;

 private:
  void configure() {
    // Each open connection holds a thread.
    server_->new_task_queue = [] {
      return new httplib::ThreadPool(8, size_t{4} * Watch::kMaxWatchers, 1024);
    };
    server_->set_tcp_nodelay(true);
    server_->set_keep_alive_max_count(10'000);
    server_->set_payload_max_length(kMaxRequestBytes);
    server_->set_socket_options([](int socket) {  // A second server must fail, not share the port.
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server_->set_default_headers(
        {{"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-store"},
         {"Content-Security-Policy",
          std::format("default-src 'self'; img-src 'self' data:{}; frame-ancestors 'none'",
                      service_.info().has_tile_url() ? " https: http:" : "")}});

    server_->set_error_handler([](const Request&, Response& response) {
      if (response.body.empty())
        refuse(response, response.status, httplib::status_message(response.status));
    });
  }

  // A page of another site can make a browser call this server, under its own origin or under a
  // name that it points here.
  void check_caller(const Request& request) const {
    const std::string host = request.get_header_value("Host");
    const std::string origin = request.get_header_value("Origin");
    const std::string site = request.get_header_value("Sec-Fetch-Site", "none");
    if ((!origin.empty() && !origin.ends_with("://" + host)) ||
        (site != "none" && site != "same-origin"))
      throw Forbidden("pages of other origins may not call this server");
    if (!access_.may_face_network() && !is_loopback(host_of(host)))
      throw Forbidden("without a token, this server answers to localhost only");
    access_.check_caller(request.get_header_value("Authorization"),
                         !access_.authority.empty() && static_cast<bool>(request.peer_cert()));
  }

  httplib::Server::Handler guarded(const char* method, httplib::Server::Handler handle) {
    return [this, method, handle = std::move(handle)](const Request& request, Response& response) {
      const CallRecord record(service_.metrics(), "http", method,
                              request.get_header_value(kRequestIdHeader));
      response.set_header(kRequestIdHeader, record.id());
      const grpc::Status status = status_of([&] {
        check_caller(request);
        handle(request, response);
      });
      if (!status.ok()) refuse(response, status);
      record.end(status);
    };
  }

  v1::LocateResponse locate(const Request& request) {
    auto [reply, response] = reply_to_future();
    const Service::Lane lane = service_.locate(message_of<v1::LocateRequest>(request),
                                               Service::Deadline::max(), std::move(reply));
    while (response.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      if (request.is_connection_closed()) throw Abandoned("the caller has closed its connection");
    }
    return response.get();
  }

  void watch(const Request& request, Response& response) {
    const auto watch = std::make_shared<Watch>(service_, message_of<v1::SituationRequest>(request));
    response.set_header("X-Accel-Buffering", "no");
    response.set_chunked_content_provider(
        "text/event-stream", [this, watch](size_t, httplib::DataSink& sink) {
          // A comment now and then keeps proxies from closing a quiet stream.
          const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(15);
          const auto situation = watch->next(
              [&] { return sink.is_writable() && std::chrono::steady_clock::now() < deadline; });
          if (service_.is_stopping()) {
            sink.done();
            return true;
          }
          const std::string event =
              situation ? "data: " + io::to_json(*situation) + "\n\n" : ":\n\n";
          return sink.is_writable() && sink.write(event.data(), event.size());
        });
  }

  void add_api() {
    const auto unary = [](auto answer) {
      return [answer](const Request& request, Response& response) {
        response.set_content(io::to_json(answer(request)), kJson);
      };
    };
    const std::map<std::string_view, httplib::Server::Handler> handlers{
        {"Locate", unary([this](const Request& request) { return locate(request); })},
        {"Reload", unary([this](const Request&) { return service_.reload(); })},
        {"Info", unary([this](const Request&) { return service_.info(); })},
        {"GetSituation", unary([this](const Request& request) {
           return service_.situation(message_of<v1::SituationRequest>(request));
         })},
        {"WatchSituation",
         [this](const Request& request, Response& response) { watch(request, response); }},
        {"ListFeeds", unary([this](const Request&) { return service_.list_feeds(); })},
        {"DeleteFeed", unary([this](const Request& request) {
           return service_.delete_feed(message_of<v1::DeleteFeedRequest>(request));
         })}};
    for (const Route& route : kRoutes) {
      const httplib::Server::Handler handler = guarded(route.rpc, handlers.at(route.rpc));
      const std::string_view verb = route.verb;
      if (verb == "get") server_->Get(route.path, handler);
      if (verb == "post") server_->Post(route.path, handler);
      if (verb == "delete") server_->Delete(route.path, handler);
    }
    server_->Get("/metrics", guarded("Metrics", [this](const Request&, Response& response) {
                   response.set_content(service_.metrics().exposition(),
                                        "text/plain; version=0.0.4");
                 }));
  }

  void add_page() {
    server_->Get("/openapi.json", [](const Request&, Response& response) {
      response.set_content(openapi_description(), kJson);
    });
    server_->Get("/healthz", [this](const Request&, Response& response) {
      service_.is_stopping() ? refuse(response, 503, "stopping")
                             : response.set_content("{}", kJson);
    });
    server_->Get(
        R"(/([\w.-]{1,40}\.(html|css|js|json))?)", [](const Request& request, Response& response) {
          static const std::map<std::string, std::string> kTypes{{".html", "text/html"},
                                                                 {".css", "text/css"},
                                                                 {".js", "text/javascript"},
                                                                 {".json", kJson}};
          const std::filesystem::path name =
              request.path == "/" ? "index.html" : request.path.substr(1);
          try {
            response.set_content(std::string(resource(name.string())),
                                 kTypes.at(name.extension()) + "; charset=utf-8");
          } catch (const Error&) {
            response.status = 404;
          }
        });
  }

  Service& service_;
  Access access_;
  std::unique_ptr<httplib::Server> server_;
  std::jthread listener_;
};

HttpServer::HttpServer(Service& service, const std::string& address, const Access& access)
    : state_(std::make_unique<State>(service, address, access)) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return state_->port; }

}  // namespace zouave::server
