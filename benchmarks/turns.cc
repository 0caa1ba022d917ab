#include "turns.h"

#include <csignal>

#include "zouave/base/stopwatch.h"

namespace zouave::benchmark {

void take_turns(std::vector<Contestant>& contestants) {
  constexpr std::chrono::milliseconds kTurn(400);
  for (bool is_running = true; std::exchange(is_running, false);) {
    for (Contestant& contestant : contestants) {
      if (!contestant.work.valid()) continue;
      kill(contestant.process, SIGCONT);
      const Stopwatch turn;
      const bool is_done = contestant.work.wait_for(kTurn) == std::future_status::ready;
      contestant.seconds += turn.seconds();
      if (is_done) {
        contestant.work.get();
      } else {
        kill(contestant.process, SIGSTOP);
        is_running = true;
      }
    }
  }
}

}  // namespace zouave::benchmark
