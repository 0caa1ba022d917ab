#include "call_record.h"

#include <absl/status/status.h>
#include <re2/re2.h>
#include <spdlog/mdc.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <random>

#include "zouave/base/error.h"

namespace zouave::server {
namespace {

std::string new_id() {
  static const uint32_t kProcess = std::random_device()();
  static std::atomic<uint64_t> calls = 0;
  return std::format("{:08x}-{}", kProcess, ++calls);
}

bool is_plain(std::string_view id) {
  static const RE2 kPlain(R"([\w.:-]{1,64})");
  return RE2::FullMatch(id, kPlain);
}

}  // namespace

grpc::Status status_of(const std::function<void()>& handle) try {
  handle();
  return grpc::Status::OK;
} catch (const Overloaded& fault) {
  return {grpc::RESOURCE_EXHAUSTED, fault.what()};
} catch (const Stopping& fault) {
  return {grpc::UNAVAILABLE, fault.what()};
} catch (const Unauthenticated& fault) {
  return {grpc::UNAUTHENTICATED, fault.what()};
} catch (const Forbidden& fault) {
  return {grpc::PERMISSION_DENIED, fault.what()};
} catch (const BadReload& fault) {
  return {grpc::FAILED_PRECONDITION, fault.what()};
} catch (const Abandoned& fault) {
  return {grpc::CANCELLED, fault.what()};
} catch (const Error& fault) {
  return {grpc::INVALID_ARGUMENT, fault.what()};
} catch (const std::exception& failure) {
  spdlog::error("A call failed: {}", failure.what());
  return {grpc::INTERNAL, "internal error; see the log"};
}

CallRecord::CallRecord(Metrics& metrics, const char* transport, const char* method,
                       std::string_view given_id)
    : metrics_(metrics),
      transport_(transport),
      method_(method),
      id_(is_plain(given_id) ? std::string(given_id) : new_id()) {}

void CallRecord::end(const grpc::Status& status) const {
  const grpc::StatusCode code = status.error_code();
  const std::string name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
  const double seconds = stopwatch_.seconds();
  metrics_.count_call(transport_, method_, name, seconds);
  if (code == grpc::RESOURCE_EXHAUSTED) metrics_.refusals.Increment();
  // An overload must not flood the log too.
  const bool is_routine = status.ok() || code == grpc::RESOURCE_EXHAUSTED ||
                          code == grpc::CANCELLED || code == grpc::UNAVAILABLE;
  const auto level = is_routine ? spdlog::level::debug : spdlog::level::warn;
  if (!spdlog::should_log(level)) return;
  spdlog::mdc::get_context() = {{"request_id", id_},
                                {"transport", transport_},
                                {"method", method_},
                                {"code", name},
                                {"duration_ms", std::format("{:.1f}", 1000 * seconds)}};
  spdlog::log(level, "A call ended");
  spdlog::mdc::clear();
}

}  // namespace zouave::server
