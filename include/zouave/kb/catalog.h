#pragma once

#include <filesystem>
#include <span>

#include "zouave/kb/name_index.h"

namespace zouave::kb {

/// A gazetteer with the index of its names.
struct Catalog {
  explicit Catalog(const Gazetteer& places);

  /// Reads gazetteer files once, and after that maps what it made of them from `cache`. Logs their
  /// bad records each time. Throws Error if a file cannot be read or holds no place.
  static Catalog load(std::span<const std::filesystem::path> files,
                      const std::filesystem::path& cache);

  Gazetteer gazetteer;
  NameIndex names;
  std::string hash;  ///< Of the places.

 private:
  explicit Catalog(const std::shared_ptr<const ArrayFile>& file);
};

}  // namespace zouave::kb
