#pragma once

#include "zouave/kb/catalog.h"
#include "zouave/link/reading.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::feed {

/// The area where a caller expects places. The catalog must outlive it.
class Focus {
 public:
  /// Throws Error if the area is missing, out of range or an unknown department.
  Focus(v1::Focus area, const kb::Catalog& catalog);

  /// Whether a place is in the area or, if it is large, reaches it.
  [[nodiscard]] bool holds(kb::PlaceIndex place) const;
  /// If the focus is a filter, takes the places outside it from a decided reading.
  void filter(link::Reading& reading) const;

 private:
  v1::Focus area_;
  const kb::Gazetteer& gazetteer_;
  kb::PlaceIndex department_ = 0;
};

}  // namespace zouave::feed
