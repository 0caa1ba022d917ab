#pragma once

#include <filesystem>
#include <functional>

#include "zouave/base/byte_source.h"

namespace zouave::ingest {

struct Member {
  std::string name;
  std::unique_ptr<ByteSource> bytes;  ///< Valid during the visit.

  [[nodiscard]] std::string content() const;
};

/// Streams each file of a folder, a tar or a zip, or a lone file, however it is compressed, and
/// shows progress. Throws Error if it cannot be read or is cut short.
void for_each_member(const std::filesystem::path& path, const std::function<void(Member&)>& visit);

}  // namespace zouave::ingest
