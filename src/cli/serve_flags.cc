#include "serve_flags.h"

#include <absl/strings/ascii.h>

#include "logging.h"
#include "zouave/base/error.h"
#include "zouave/base/line_reader.h"

namespace zouave::cli {
namespace {

CLI::Option* add(CLI::App& app, const std::string& flag, auto& value, const char* help) {
  std::string variable = "ZOUAVE_" + text::to_upper(flag);
  std::ranges::replace(variable, '-', '_');
  return app.add_option("--" + flag, value, help)->envname(variable);
}

std::map<std::string, std::string> read_properties(const std::filesystem::path& file) {
  std::map<std::string, std::string> properties;
  LineReader lines(as_utf8(open_bytes(file)), file.string());
  while (const auto line = lines.next()) {
    const std::string_view text = absl::StripAsciiWhitespace(line->text);
    if (text.starts_with('#')) continue;
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos)
      throw Error("{}: expected name=value", lines.where(*line));
    properties[std::string(absl::StripAsciiWhitespace(text.substr(0, equals)))] =
        absl::StripAsciiWhitespace(text.substr(equals + 1));
  }
  return properties;
}

}  // namespace

void add_access_flags(CLI::App& app, server::Access& access) {
  add(app, "token", access.token, "The bearer token that calls give");
  add(app, "tls-cert", access.certificate, "This side's certificate, in PEM");
  add(app, "tls-key", access.key, "Its key");
  add(app, "tls-ca", access.authority, "The authority that signs the other side's certificates");
}

void ServeFlags::add_to(CLI::App& app) {
  server::ServiceOptions& options = service.service;
  const auto add_limit = [&](const char* flag, auto& value, const char* help) {
    add(app, flag, value, help)->check(CLI::Range(1e-9, 1e9, "POSITIVE"))->capture_default_str();
  };
  add(app, "listen", grpc_address, "Address and port for gRPC")->capture_default_str();
  add(app, "http", http_address,
      "Address and port for JSON, metrics and the map, or off (default: the next port)");
  add_access_flags(app, access);
  app.add_flag("--allow-unauthenticated", access.allow_unauthenticated,
               "Listen beyond loopback without a token or client certificates")
      ->envname("ZOUAVE_ALLOW_UNAUTHENTICATED");
  add(app, "tile-url", tile_url, "The map's background, with {z}, {x} and {y}");
  add(app, "tile-attribution", tile_attribution, "The credit that those tiles ask for");
  add(app, "max-feeds", options.feeds.feeds, "Feeds at one time")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  add_limit("feed-posts", options.feeds.posts, "Posts that a feed keeps");
  add_limit("feed-hours", options.feeds.hours, "How long a feed keeps a post");
  add_limit("queue-tokens", options.queue_tokens_per_worker,
            "Tokens of open calls, for each worker");
  add_limit("queue-mb", options.queue_mb, "MiB of open calls");
  add_log_flags(app);
  service.add_to(app);
}

void ServeFlags::add_kafka_flags_to(CLI::App& app) {
  add(app, "kafka-brokers", kafka.brokers, "Also work for these Kafka brokers: HOST:PORT,…");
  add(app, "kafka-group", kafka.group, "The consumer group")->capture_default_str();
  add(app, "kafka-posts", kafka.posts_topic, "The topic to read")->capture_default_str();
  add(app, "kafka-results", kafka.results_topic, "The topic to write")->capture_default_str();
  add(app, "kafka-dead-letters", kafka.dead_letters_topic, "The topic for bad records")
      ->capture_default_str();
  app.add_option_function<std::string>(
         "--kafka-config",
         [this](const std::string& file) { kafka.properties = read_properties(file); },
         "A file of librdkafka's properties, as for TLS or SASL")
      ->envname("ZOUAVE_KAFKA_CONFIG");
}

}  // namespace zouave::cli
