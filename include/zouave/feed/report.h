#pragma once

#include <absl/time/time.h>

#include <memory>

#include "zouave/kb/catalog.h"
#include "zouave/link/reading.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::feed {

/// What a feed keeps of a post.
struct Report {
  struct Pin {
    kb::PlaceIndex place;
    float confidence;
  };

  /// From a decided reading, cut to a bounded size.
  static Report of(const v1::Post& post, absl::Time time, const link::Reading& reading,
                   const kb::Catalog& catalog);
  /// The same report, with the pins of the places that another catalog has.
  [[nodiscard]] Report moved_to(const kb::Catalog& catalog) const;

  std::string id;
  std::string text;
  absl::Time time;
  std::vector<std::pair<std::string, float>>
      pinned_ids;                      ///< With their confidence. Each place once.
  std::vector<Pin> pins;               ///< The same, as places of one catalog.
  size_t catalog_key = 0;              ///< Which one.
  std::vector<link::Concept> hazards;  ///< Each hazard once.
  std::vector<std::string> damages;
};

/// Tells catalogs apart.
size_t key_of(const kb::Catalog& catalog);

using Reports = std::vector<std::shared_ptr<const Report>>;

}  // namespace zouave::feed
