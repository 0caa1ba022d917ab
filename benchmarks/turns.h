#pragma once

#include <sys/types.h>

#include <future>
#include <string>
#include <vector>

namespace zouave::benchmark {

struct Contestant {
  std::string name;
  pid_t process;  ///< Stopped, with its work on the way.
  std::future<void> work;
  double seconds = 0;
};

/// Lets each process run alone for a moment, in turn, until its work is done, so that a machine
/// whose speed drifts slows all alike.
void take_turns(std::vector<Contestant>& contestants);

}  // namespace zouave::benchmark
