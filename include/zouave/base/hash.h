#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "zouave/base/files.h"

struct XXH3_state_s;

namespace zouave {

/// A fast 64-bit hash for cache keys and checksums, the same in every build. Not cryptographic.
class Hash {
 public:
  Hash();

  Hash& add(std::span<const std::byte> bytes);
  /// Adds its length too, so that "ab", "c" differs from "a", "bc".
  Hash& add(std::string_view text);
  /// Reads the file from `offset_bytes` on, without mapping it into memory.
  Hash& add(const MappedFile& file, size_t offset_bytes = 0);

  [[nodiscard]] uint64_t value() const;
  [[nodiscard]] std::string hex() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace zouave
