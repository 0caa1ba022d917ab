#pragma once

#include <simdjson.h>

#include <span>

#include "zouave/ingest/offline_places.h"

namespace zouave::ingest {

/// A GeoNames town, as a "city" with a `geonames:` id.
struct Town {
  kb::Place place;
  std::string division;  ///< In France, the INSEE code of its region.
};

std::vector<Town> read_towns(const std::string& json);

/// The median point of some places, which one wrong point does not move. They must not be empty.
kb::Place middle_of(std::span<const kb::Place* const> places);

/// A string member, or "".
inline std::string text_of(simdjson::dom::element object, std::string_view key) {
  std::string_view value;
  return std::string(object[key].get(value) == simdjson::SUCCESS ? value : "");
}

/// A number member, or 0.
inline double number_of(simdjson::dom::element object, std::string_view key) {
  double value = 0;
  return object[key].get(value) == simdjson::SUCCESS ? value : 0;
}

}  // namespace zouave::ingest
