#pragma once

#include <cstddef>
#include <memory>

namespace zouave {

/// Zeroed memory that the kernel may give as 2 MiB pages. Streaming through weights in small pages
/// misses the address cache all the time.
std::shared_ptr<void> allocate_in_huge_pages(size_t bytes);

}  // namespace zouave
