#pragma once

#include "zouave/feed/report.h"

namespace zouave::feed {

struct Burst {
  const link::Concept* hazard = nullptr;
  std::vector<const Report*> reports;  ///< In order of time.
  std::vector<kb::PlaceIndex> places;  ///< Once for each report that names them.
  double baseline_per_hour = 0;
};

/// The bursts among reports that are in order of time, in order of their start.
std::vector<Burst> find_bursts(std::span<const Report* const> reports, float min_confidence,
                               const kb::Gazetteer& gazetteer);

/// A closed, anticlockwise ring round the places and their radii.
std::vector<kb::Point> footprint_of(std::vector<kb::PlaceIndex> places,
                                    const kb::Gazetteer& gazetteer);

}  // namespace zouave::feed
