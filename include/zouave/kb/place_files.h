#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "zouave/kb/place.h"

namespace zouave::kb {

struct PlaceList {
  std::vector<Place> places;
  std::vector<std::string> faults;  ///< The first of each file's bad records, with their lines.
};

/// Reads JSON, GeoJSON and CSV files, plain or gzipped, and skips their bad records. Throws Error
/// if a file cannot be read or holds no place.
PlaceList read_places(std::span<const std::filesystem::path> files);

/// One line of a gazetteer, without its line ending.
std::string format_place(const Place& place);

}  // namespace zouave::kb
