#pragma once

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

}  // namespace zouave::ingest
