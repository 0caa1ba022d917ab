#pragma once

#include <cstddef>
#include <functional>

namespace zouave {

/// The cores that this process may use, under its CPU affinity and its container's quota.
size_t usable_cores();

/// Sets how many cores the maths libraries take for the calling thread's work. A worker for each
/// core scales better than cores sharing each small product.
void use_cores_on_this_thread(size_t count);

/// Makes the allocator reuse freed blocks. Each batch frees and allocates megabytes, which glibc
/// would otherwise map anew every time.
void keep_freed_memory();

/// Calls `work(begin, end)` for slices of [0, count) on `threads` single-core workers, and rethrows
/// the first exception.
void for_each_slice(size_t count, size_t slice_size, size_t threads,
                    const std::function<void(size_t begin, size_t end)>& work);

}  // namespace zouave
