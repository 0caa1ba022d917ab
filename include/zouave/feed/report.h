#pragma once

#include <absl/time/time.h>

#include <memory>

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
  static Report of(const v1::Post& post, absl::Time time, const link::Reading& reading);

  std::string id;
  std::string text;
  absl::Time time;
  std::vector<Pin> pins;               ///< Each place once.
  std::vector<link::Concept> hazards;  ///< Each hazard once.
  std::vector<std::string> damages;
};

using Reports = std::vector<std::shared_ptr<const Report>>;

}  // namespace zouave::feed
