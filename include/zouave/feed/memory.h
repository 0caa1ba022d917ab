#pragma once

#include <absl/time/time.h>

#include <deque>

#include "zouave/kb/catalog.h"

namespace zouave::feed {

/// The last few hundred sure places of a feed, which fade by the posts' own time.
class Memory {
 public:
  /// Must precede the other calls whenever the catalog may have changed. A place that it lacks
  /// counts for nothing.
  void follow(const kb::Catalog& catalog);
  void remember(kb::PlaceIndex place, absl::Time time, const kb::Gazetteer& gazetteer);

  /// The share of the remembered places that are near `place` or hold it, for a post of that time.
  /// One place, or a few old ones, make a small share only.
  [[nodiscard]] double affinity(kb::PlaceIndex place, absl::Time time,
                                const kb::Gazetteer& gazetteer) const;

 private:
  struct Entry {
    std::string id;
    std::optional<kb::PlaceIndex> place;
    absl::Time time;
  };
  size_t catalog_key_ = 0;
  std::deque<Entry> entries_;
};

}  // namespace zouave::feed
