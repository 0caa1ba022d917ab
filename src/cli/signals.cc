#include "signals.h"

#include <atomic>
#include <csignal>
#include <semaphore>

namespace zouave::cli {
namespace {

// Both are safe in a signal handler.
std::counting_semaphore<> stop_requests(0);
std::atomic<bool> is_reload_wanted = false;

}  // namespace

void catch_reload_signal() {
  std::signal(SIGHUP, [](int) { is_reload_wanted = true; });
}

bool take_reload_request() { return is_reload_wanted.exchange(false); }

void catch_stop_signals() {
  std::signal(SIGTERM, [](int) { request_stop(); });
  std::signal(SIGINT, [](int) {
    std::signal(SIGINT, SIG_DFL);
    request_stop();
  });
}

void request_stop() { stop_requests.release(); }

bool wait_for_stop(std::chrono::nanoseconds timeout) {
  if (!stop_requests.try_acquire_for(timeout)) return false;
  stop_requests.release();
  return true;
}

void wait_for_stop() { stop_requests.acquire(); }

}  // namespace zouave::cli
