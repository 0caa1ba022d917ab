#include "zouave/base/progress.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <format>
#include <iostream>

namespace zouave {

using namespace std::chrono_literals;

Progress::Progress(std::string job, size_t total, size_t already_done)
    : job_(std::move(job)),
      total_(total),
      first_(already_done),
      done_(already_done),
      on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && reported_ != started_) std::cerr << "\r\033[K";
}

void Progress::advance(size_t count, std::string_view detail) {
  constexpr size_t kBarColumns = 24;
  const std::scoped_lock lock(mutex_);
  done_ = std::min(done_ + count, total_ == 0 ? SIZE_MAX : total_);
  const auto now = Clock::now();
  if (done_ == first_ || now - reported_ < (on_terminal_ ? 200ms : 15s)) return;
  reported_ = now;
  std::string state = std::to_string(done_);
  if (total_ > 0) {
    const auto left = std::chrono::duration_cast<std::chrono::seconds>(
        (now - started_) / (done_ - first_) * (total_ - done_));
    state =
        std::format("[{:<{}}] {}/{}, {:%T} left", std::string(kBarColumns * done_ / total_, '#'),
                    kBarColumns, done_, total_, left);
  }
  if (on_terminal_) {
    std::cerr << std::format("\r{} {} {}\033[K", job_, state, detail);
  } else {
    spdlog::info("{} {} {}", job_, state, detail);
  }
}

}  // namespace zouave
