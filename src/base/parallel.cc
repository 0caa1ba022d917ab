#include "zouave/base/parallel.h"

#include <malloc.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <vector>

// The toolchain's OpenMP is LLVM's, whichever compiler's header declares it.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern "C" void kmp_set_blocktime(int milliseconds);

namespace zouave {

size_t usable_cores() {
  const auto cores = static_cast<size_t>(omp_get_num_procs());
  size_t quota_us = 0;
  size_t period_us = 0;
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  if (!(limit >> quota_us >> period_us) || period_us == 0) return cores;
  return std::clamp<size_t>((quota_us + period_us - 1) / period_us, 1, cores);
}

void use_cores_on_this_thread(size_t count) {
  omp_set_num_threads(static_cast<int>(count));
  if (count > 1) kmp_set_blocktime(1);  // Helpers would spin for 200 ms after their work.
}

void keep_freed_memory() {
  // Otherwise each of gRPC's threads would keep a heap of its own.
  mallopt(M_ARENA_MAX, static_cast<int>(2 * usable_cores()));
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

void for_each_slice(size_t count, size_t slice_size, size_t threads,
                    const std::function<void(size_t, size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers(threads);
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      use_cores_on_this_thread(1);
      for (size_t begin = 0; (begin = next.fetch_add(slice_size)) < count;) {
        work(begin, std::min(begin + slice_size, count));
      }
    });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace zouave
