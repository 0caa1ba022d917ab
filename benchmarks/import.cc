#include <fstream>
#include <print>
#include <thread>

#include "benchmark.h"
#include "support/dumps.h"
#include "zouave/base/error.h"

namespace zouave::benchmark {

// A dump in which one item in two is a place, each inside an earlier one.
void measure_import(const Workload& /*workload*/) {
  const testing::TemporaryFolder folder;
  double first_s = 0;
  double first_mb = 0;
  for (const int items : {200'000, 2'000'000}) {
    std::ofstream dump(folder / "dump");
    for (int i = 1; i <= items; ++i) {
      nlohmann::json claims{{"P31", i % 2 == 0 ? "Q5" : "Q12280"}};
      if (i % 2 != 0) {
        claims.update({{"P31", i % 10 == 1 ? "Q484170" : "Q12280"},
                       {"P131", std::format("Q{}", i / 70 * 10 + 1)},
                       {"P625", testing::earth_point(45, 5)}});
      }
      dump << testing::entity_line(std::format("Q{}", i), std::format("lieu {}", i), claims);
    }
    dump.close();
    testing::Process process(testing::zouave_command(
        {"kb", "build", "--wikidata-dump", folder / "dump", "--output", folder / "places"}));
    double peak_mb = 0;
    const double seconds = seconds_for([&] {
      for (bool is_running = true; is_running;) {
        const double mb = process.memory_mb("VmHWM");
        is_running = mb > 0;
        peak_mb = std::max(peak_mb, mb);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
      }
    });
    if (const auto outcome = process.wait(); outcome.status != 0) throw Error("{}", outcome.err);
    if (first_s == 0) std::tie(first_s, first_mb) = std::pair(seconds, peak_mb);
    std::println("| `kb build`, {} items | {:.1f} s, {:.0f} MB | {:.1f} and {:.2f} |", items,
                 seconds, peak_mb, seconds / first_s, peak_mb / first_mb);
  }
}

}  // namespace zouave::benchmark
