#pragma once

#include <filesystem>
#include <functional>

#include "zouave/records/json_reader.h"

namespace zouave::ingest {

/// Reads a dump with a JSON record on each line, bare or inside one array, however it is packed.
struct DumpReader {
  /// May throw BadRecord. A bad line is logged and skipped.
  std::function<void(simdjson::dom::element)> add;
  /// If there are any, only lines with one of them are parsed: searching is far faster.
  std::vector<std::string_view> markers;
  size_t lines_to_skip = 0;
  std::function<void(size_t lines_done)> on_progress = [](size_t) {};

  /// Throws Error if the dump cannot be read or is cut short.
  void read(const std::filesystem::path& dump) const;
};

}  // namespace zouave::ingest
