#include "zouave/base/huge_pages.h"

#include <sys/mman.h>

#include <new>

namespace zouave {

std::shared_ptr<void> allocate_in_huge_pages(size_t bytes) {
  constexpr size_t kPageBytes = size_t{2} << 20;
  size_t mapped_bytes = bytes + 2 * kPageBytes;
  void* start =
      mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  std::shared_ptr<void> mapping(start,
                                [mapped_bytes](void* address) { munmap(address, mapped_bytes); });
  std::align(kPageBytes, bytes, start, mapped_bytes);
  // A last page that would be under a quarter full stays in small ones.
  madvise(start, (bytes + kPageBytes * 3 / 4) / kPageBytes * kPageBytes, MADV_HUGEPAGE);
  return {mapping, start};
}

}  // namespace zouave
