#include "serving.h"

#include <spdlog/spdlog.h>

#include <csignal>
#include <semaphore>

#include "zouave/base/error.h"

namespace zouave::cli {
namespace {

// Releasing a semaphore is safe in a signal handler.
std::counting_semaphore<> stop_requests(0);

Engine engine_for(const ServeFlags& flags) {
  flags.access.check_address(flags.grpc_address);  // Before the long work of indexing.
  Engine engine = flags.service.engine.load();
  if (!flags.tile_url.empty()) engine.info.set_tile_url(flags.tile_url);
  if (!flags.tile_attribution.empty()) engine.info.set_tile_attribution(flags.tile_attribution);
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { stop_requests.release(); });
  return engine;
}

}  // namespace

void ServeFlags::add_to(CLI::App& app) {
  feed::FeedLimits& feeds = service.service.feeds;
  const auto add = [&](const std::string& flag, auto& value, const char* help) {
    std::string variable = "ZOUAVE_" + text::to_upper(flag);
    std::ranges::replace(variable, '-', '_');
    return app.add_option("--" + flag, value, help)->envname(variable);
  };
  add("listen", grpc_address, "Address and port for gRPC")->capture_default_str();
  add("http", http_address,
      "Address and port for JSON and the map, or off (default: the next port)");
  add("token", access.token, "The bearer token that calls must give");
  app.add_flag("--allow-unauthenticated", access.allow_unauthenticated,
               "Listen beyond loopback without a token")
      ->envname("ZOUAVE_ALLOW_UNAUTHENTICATED");
  add("tile-url", tile_url, "The map's background, with {z}, {x} and {y}");
  add("tile-attribution", tile_attribution, "The credit that those tiles ask for");
  add("max-feeds", feeds.feeds, "Feeds at one time")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  add("feed-posts", feeds.posts, "Posts that a feed keeps")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  add("feed-hours", feeds.hours, "How long a feed keeps a post")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  service.add_to(app);
}

Serving::Serving(const ServeFlags& flags)
    : engine_(engine_for(flags)),
      service_(*engine_.pipeline, engine_.info, flags.service.options()),
      grpc_(service_, flags.grpc_address, flags.access) {
  start_http(flags);
  const std::string& address = flags.grpc_address;
  spdlog::info("Listening on {}",
               address.starts_with("unix:")
                   ? address
                   : std::format("{}:{}", server::host_of(address), grpc_.port()));
}

void Serving::start_http(const ServeFlags& flags) {
  const bool is_default = flags.http_address.empty();
  if (flags.http_address == "off" || (is_default && flags.grpc_address.starts_with("unix:")))
    return;
  const std::string host = server::host_of(is_default ? flags.grpc_address : flags.http_address);
  const int port = flags.grpc_address.ends_with(":0") ? 0 : grpc_.port() + 1;
  try {
    http_.emplace(service_, is_default ? std::format("{}:{}", host, port) : flags.http_address,
                  flags.access);
  } catch (const Error& failure) {
    if (!is_default) throw;
    spdlog::warn("{}; the map takes a free port", failure.what());
    http_.emplace(service_, host + ":0", flags.access);
  }
  spdlog::info("The map and the JSON API are at http://{}:{}", host, http_->port());
}

Serving::~Serving() {
  spdlog::info("Finishing the accepted calls");
  service_.begin_shutdown();
}

bool wait_for_stop(std::chrono::nanoseconds timeout) {
  if (!stop_requests.try_acquire_for(timeout)) return false;
  stop_requests.release();
  return true;
}

void wait_for_stop() { stop_requests.acquire(); }

}  // namespace zouave::cli
