#include "zouave/server/http_server.h"

// The library's default of 5 would drop connections in a burst.
#define CPPHTTPLIB_LISTEN_BACKLOG 1024
#include <absl/strings/numbers.h>
#include <google/protobuf/json/json.h>
#include <httplib.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "routes.h"
#include "zouave/base/error.h"
#include "zouave/base/resources.h"
#include "zouave/io/result_writer.h"

namespace zouave::server {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kJson = "application/json";

std::string dumped(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void refuse(Response& response, int status, std::string_view cause) {
  response.status = status;
  response.set_content(dumped({{"error", cause}}), kJson);
}

template <typename Message>
Message message_of(const Request& request) {
  nlohmann::json parameters = nlohmann::json::object();
  for (const auto& [name, value] : request.params) parameters[name] = value;
  Message message;
  const auto status = google::protobuf::json::JsonStringToMessage(
      request.method == "POST" ? request.body : dumped(parameters), &message);
  if (!status.ok())
    throw Error("not a {}: {:.300}", Message::descriptor()->name(), status.message());
  return message;
}

void report_exception(const Request& /*request*/, Response& response,
                      const std::exception_ptr& thrown) try {
  std::rethrow_exception(thrown);
} catch (const Overloaded& fault) {
  response.set_header("Retry-After", "1");
  refuse(response, 429, fault.what());
} catch (const Error& fault) {
  refuse(response, 400, fault.what());
} catch (const std::exception& failure) {
  spdlog::error("An HTTP call failed: {}", failure.what());
  refuse(response, 500, "internal error; see the log");
}

}  // namespace

class HttpServer::State {
 public:
  State(Service& service, const std::string& address, Access access)
      : service_(service), access_(std::move(access)) {
    access_.check_address(address);
    configure();
    add_api();
    add_page();
    std::string host = host_of(address);
    const bool has_port =
        absl::SimpleAtoi(address.substr(std::min(host.size() + 1, address.size())), &port) &&
        port >= 0 && port < 65'536;
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    if (has_port && port == 0) {
      port = server_.bind_to_any_port(host);
    } else if (!has_port || !server_.bind_to_port(host, port)) {
      port = -1;
    }
    if (port < 0) throw Error("cannot listen on {}", address);
    listener_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  ~State() { server_.stop(); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  int port = 0;

 private:
  void configure() {
    // Each open connection holds a thread.
    server_.new_task_queue = [] {
      return new httplib::ThreadPool(8, size_t{4} * Service::kMaxWatchers, 1024);
    };
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(10'000);
    server_.set_payload_max_length(kMaxRequestBytes);
    server_.set_socket_options([](int socket) {  // A second server must fail, not share the port.
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server_.set_default_headers(
        {{"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-store"},
         {"Content-Security-Policy",
          std::format("default-src 'self'; img-src 'self' data:{}; frame-ancestors 'none'",
                      service_.info().has_tile_url() ? " https: http:" : "")}});
    server_.set_exception_handler(report_exception);
    server_.set_error_handler([](const Request&, Response& response) {
      if (response.body.empty())
        refuse(response, response.status, httplib::status_message(response.status));
    });
  }

  // A page of another site can make a browser call this server, under its own origin or under a
  // name that it points here.
  bool admits(const Request& request, Response& response) const {
    const std::string host = request.get_header_value("Host");
    const std::string origin = request.get_header_value("Origin");
    const std::string site = request.get_header_value("Sec-Fetch-Site", "none");
    if ((!origin.empty() && !origin.ends_with("://" + host)) ||
        (site != "none" && site != "same-origin")) {
      refuse(response, 403, "pages of other origins may not call this server");
    } else if (access_.token.empty() && !access_.allow_unauthenticated &&
               !is_loopback(host_of(host))) {
      refuse(response, 403, "without a token, this server answers to localhost only");
    } else if (!access_.admits(request.get_header_value("Authorization"))) {
      response.set_header("WWW-Authenticate", "Bearer");
      refuse(response, 401, "the token is missing or wrong");
    } else {
      return true;
    }
    return false;
  }

  void watch(const Request& request, Response& response) {
    const auto watch =
        std::make_shared<Service::Watch>(service_, message_of<v1::SituationRequest>(request));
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
        {"Locate", unary([this](const Request& request) {
           auto call =
               service_.submit(message_of<v1::LocateRequest>(request), Service::WhenFull::kRefuse);
           if (!call.wait([&] { return !request.is_connection_closed(); }))
             throw Error("the caller has closed its connection");
           return call.take();
         })},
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
      const httplib::Server::Handler guarded = [this, handle = handlers.at(route.rpc)](
                                                   const Request& request, Response& response) {
        if (admits(request, response)) handle(request, response);
      };
      const std::string_view verb = route.verb;
      if (verb == "get") server_.Get(route.path, guarded);
      if (verb == "post") server_.Post(route.path, guarded);
      if (verb == "delete") server_.Delete(route.path, guarded);
    }
  }

  void add_page() {
    server_.Get("/openapi.json", [](const Request&, Response& response) {
      response.set_content(openapi_description(), kJson);
    });
    server_.Get("/healthz", [this](const Request&, Response& response) {
      service_.is_stopping() ? refuse(response, 503, "stopping")
                             : response.set_content("{}", kJson);
    });
    server_.Get(R"(/([\w.-]{1,40}\.(html|css|js|json))?)",
                [](const Request& request, Response& response) {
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
  httplib::Server server_;
  std::jthread listener_;
};

HttpServer::HttpServer(Service& service, const std::string& address, const Access& access)
    : state_(std::make_unique<State>(service, address, access)) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return state_->port; }

}  // namespace zouave::server
