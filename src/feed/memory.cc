#include "zouave/feed/memory.h"

#include <cmath>

#include "zouave/feed/report.h"

namespace zouave::feed {

using kb::Category;

void Memory::follow(const kb::Catalog& catalog) {
  if (catalog_key_ == key_of(catalog)) return;
  catalog_key_ = key_of(catalog);
  for (Entry& entry : entries_) entry.place = catalog.gazetteer.find(entry.id);
}

void Memory::remember(kb::PlaceIndex place, absl::Time time, const kb::Gazetteer& gazetteer) {
  constexpr size_t kMaxEntries = 256;
  const Category category = gazetteer.category(place);
  const bool is_france = category == Category::kCountry && gazetteer[place].country == "FR";
  if (is_france || category == Category::kRiver) return;  // Neither says where.
  entries_.push_back({std::string(gazetteer[place].id), place, time});
  if (entries_.size() > kMaxEntries) entries_.pop_front();
}

double Memory::affinity(kb::PlaceIndex place, absl::Time time,
                        const kb::Gazetteer& gazetteer) const {
  constexpr absl::Duration kHalfLife = absl::Hours(3);
  constexpr double kNearKm = 40;
  constexpr double kUnseenPlaces = 2;
  constexpr double kWideAreaNearness = 0.5;
  double near = 0;
  double all = kUnseenPlaces;
  for (const Entry& entry : entries_) {
    const double weight = std::exp2(-std::abs(absl::FDivDuration(time - entry.time, kHalfLife)));
    if (weight < 1e-3 || !entry.place) continue;
    all += weight;
    const kb::PlaceIndex known = *entry.place;
    const Category category = gazetteer.category(known);
    if (kb::is_territory(category)) {
      if (gazetteer.contains(known, place))
        near += weight * (category == Category::kDepartment ? 1 : kWideAreaNearness);
    } else {
      near += weight / (1 + std::pow(gazetteer.distance_km(known, place) / kNearKm, 4));
    }
  }
  return near / all;
}

}  // namespace zouave::feed
