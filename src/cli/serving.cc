#include "serving.h"

#include <spdlog/spdlog.h>

#include "signals.h"
#include "zouave/base/error.h"

namespace zouave::cli {
namespace {

std::function<server::Engine()> loader_for(const ServeFlags& flags) {
  flags.access.check_server(flags.grpc_address);  // Before the long work of indexing.
  catch_reload_signal();
  return [&flags] {
    server::Engine engine = flags.service.engine.load();
    if (!flags.tile_url.empty()) engine.info.set_tile_url(flags.tile_url);
    if (!flags.tile_attribution.empty()) engine.info.set_tile_attribution(flags.tile_attribution);
    return engine;
  };
}

}  // namespace

Serving::Serving(const ServeFlags& flags)
    : service_(loader_for(flags), flags.service.options()),
      housekeeper_([this](const std::stop_token& stop) { keep_house(stop); }),
      grpc_(service_, flags.grpc_address, flags.access) {
  catch_stop_signals();
  start_http(flags);
  if (!flags.kafka.brokers.empty()) {
    kafka_.emplace(service_, flags.kafka, [this](const std::string& cause) {
      spdlog::error("Kafka: {}", cause);
      has_kafka_failed_ = true;
      request_stop();
    });
  }
  const std::string& address = flags.grpc_address;
  spdlog::info("Listening on {}",
               address.starts_with("unix:")
                   ? address
                   : std::format("{}:{}", server::host_of(address), grpc_.port()));
}

void Serving::keep_house(const std::stop_token& stop) {
  for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    service_.feeds().expire();  // Text leaves memory in time, even if nobody calls.
    try {
      if (take_reload_request()) service_.reload();
    } catch (const BadReload&) {
      continue;  // The service has logged the cause.
    }
  }
}

void Serving::wait() const {
  wait_for_stop();
  if (has_kafka_failed_) throw Error("the Kafka worker cannot go on; no post is lost");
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
  spdlog::info("The map and the JSON API are at {}://{}:{}",
               flags.access.certificate.empty() ? "http" : "https", host, http_->port());
}

Serving::~Serving() {
  spdlog::info("Finishing the accepted calls");
  service_.begin_shutdown();
}

}  // namespace zouave::cli
