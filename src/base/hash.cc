#include "zouave/base/hash.h"

#include <xxhash.h>

#include <format>
#include <vector>

namespace zouave {

Hash::Hash() : state_(XXH3_createState(), XXH3_freeState) { XXH3_64bits_reset(state_.get()); }

Hash& Hash::add(std::span<const std::byte> bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

Hash& Hash::add(std::string_view text) {
  const size_t size = text.size();
  return add(std::as_bytes(std::span(&size, 1))).add(std::as_bytes(std::span(text)));
}

Hash& Hash::add(const MappedFile& file, size_t offset_bytes) {
  std::vector<std::byte> buffer(size_t{1} << 18);
  for (size_t at = offset_bytes; at < file.bytes().size(); at += buffer.size()) {
    const auto part = std::span(buffer).first(std::min(buffer.size(), file.bytes().size() - at));
    file.read(at, part);
    add(part);
  }
  return *this;
}

uint64_t Hash::value() const { return XXH3_64bits_digest(state_.get()); }

std::string Hash::hex() const { return std::format("{:016x}", value()); }

}  // namespace zouave
