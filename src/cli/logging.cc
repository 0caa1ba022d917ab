#include "logging.h"

#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink.h>
#include <absl/log/log_sink_registry.h>
#include <absl/time/time.h>
#include <spdlog/mdc.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <format>
#include <iostream>

#include "zouave/base/json.h"

namespace zouave::cli {
namespace {

bool is_json = false;

// The message with the thread's fields: as text, or as the whole line in JSON.
class Body final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    std::string text(entry.payload.begin(), entry.payload.end());
    if (is_json) {
      nlohmann::ordered_json line{
          {"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(entry.time),
                                    absl::UTCTimeZone())},
          {"level", spdlog::level::to_string_view(entry.level).data()},
          {"message", text}};
      for (const auto& [name, value] : spdlog::mdc::get_context()) line[name] = value;
      text = json_line(line);
    } else {
      for (const auto& [name, value] : spdlog::mdc::get_context())
        text += std::format(" {}={}", name, value);
    }
    out.append(text);
  }

  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<Body>();
  }
};

class LibraryLog final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const bool is_notice = entry.log_severity() == absl::LogSeverity::kInfo;
    spdlog::log(is_notice ? spdlog::level::debug : spdlog::level::warn, "{}", entry.text_message());
  }
};

void use_format(bool json) {
  is_json = json;

  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  formatter->add_flag<Body>('*').set_pattern(json ? "%*" : "%Y-%m-%d %T %^%l%$: %*");
  spdlog::set_formatter(std::move(formatter));
}

}  // namespace

void start_log() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("zouave"));
  use_format(false);
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(new LibraryLog);  // Libraries may log until the very end.
}

void add_log_flags(CLI::App& app) {
  app.add_option_function<std::string>(
         "--log-format", [](const std::string& name) { use_format(name == "json"); },
         "Default: text")
      ->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case))
      ->envname("ZOUAVE_LOG_FORMAT");
  app.add_option_function<std::string>(
         "--log-level",
         [](const std::string& name) { spdlog::set_level(spdlog::level::from_str(name)); },
         "debug has a line for every call (default: info)")
      ->transform(CLI::IsMember({"debug", "info", "warning", "error"}, CLI::ignore_case))
      ->envname("ZOUAVE_LOG_LEVEL");
}

void report_failure(std::string_view cause) {
  if (is_json) {
    spdlog::critical("{}", cause);
  } else {
    std::cerr << "zouave: " << cause << '\n';
  }
}

}  // namespace zouave::cli
