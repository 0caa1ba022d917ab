#pragma once

#include <CLI/App.hpp>
#include <string_view>

namespace zouave::cli {

/// Sends the log, and gRPC's, to standard error as text.
void start_log();

/// Adds the flags that choose the log's format and level.
void add_log_flags(CLI::App& app);

/// Says why the program ends.
void report_failure(std::string_view cause);

}  // namespace zouave::cli
