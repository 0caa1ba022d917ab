#pragma once

#include <chrono>

namespace zouave::cli {

/// From now on, SIGHUP asks for a reload.
void catch_reload_signal();
/// Whether it has come since the last call.
bool take_reload_request();

/// From now on, SIGINT and SIGTERM ask for a stop. A second SIGINT ends the process at once.
void catch_stop_signals();
void request_stop();
/// Whether a stop has been asked for, or is within `timeout`.
bool wait_for_stop(std::chrono::nanoseconds timeout);
void wait_for_stop();

}  // namespace zouave::cli
