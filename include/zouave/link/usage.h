#pragma once

#include <map>

#include "zouave/link/reading.h"

namespace zouave::link {

/// How often, in training posts, a name meant a place and how often it did not: "Atlantique" is the
/// ocean, not the department of Benin. Places are known by name and kind, so this applies to any
/// gazetteer, and says nothing about a place that training did not have.
class Usage {
 public:
  void count(const Mention& mention, const kb::PlaceView& place, bool is_meant);
  /// Forgets what was seen once, which says more about one event than about the name.
  void prune();

  /// Sets the `uses` of every candidate.
  void recall(Reading& reading, const kb::Gazetteer& gazetteer) const;

  /// A hash and its two counts, over and over.
  [[nodiscard]] std::vector<int64_t> flatten() const;
  static Usage from_flat(std::span<const int64_t> values);

 private:
  std::map<int64_t, Uses> uses_;
};

}  // namespace zouave::link
