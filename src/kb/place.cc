#include "zouave/kb/place.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace zouave::kb {
namespace {

struct Kind {
  std::string_view name;
  Category category;
  double radius_km;
};

constexpr std::array kKinds{
    Kind{"commune", Category::kCommune, 2},
    Kind{"city", Category::kCity, 2},
    Kind{"subdivision", Category::kSubdivision, 80},
    Kind{"former_commune", Category::kFormerCommune, 2},
    Kind{"department", Category::kDepartment, 45},
    Kind{"overseas_territory", Category::kDepartment, 45},
    Kind{"region", Category::kRegion, 120},
    Kind{"historic_region", Category::kRegion, 90},
    Kind{"country", Category::kCountry, 400},
    Kind{"continent", Category::kCountry, 2500},
    Kind{"river", Category::kRiver, 60},
    Kind{"mountain", Category::kNature, 5},
    Kind{"lake", Category::kNature, 15},
    Kind{"island", Category::kNature, 30},
    Kind{"natural_area", Category::kNature, 100},
    Kind{"sea", Category::kNature, 400},
    Kind{"airport", Category::kSite, 2},
    Kind{"power_plant", Category::kSite, 1},
};

Kind kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kKinds, name, &Kind::name);
  return found == kKinds.end() ? Kind{name, Category::kOther, 1} : *found;
}

}  // namespace

Category category_of(std::string_view kind) { return kind_named(kind).category; }

std::string_view wikidata_id(const Place& place) {
  const std::string_view id = place.id;
  const bool is_item = id.size() > 1 && id[0] == 'Q' &&
                       id.find_first_not_of("0123456789", 1) == std::string_view::npos;
  return is_item ? id : std::string_view();
}

double radius_km(const Place& place) {
  if (place.radius_km) return *place.radius_km;
  const Kind kind = kind_named(place.kind);
  if (kind.category != Category::kCommune && kind.category != Category::kCity)
    return kind.radius_km;
  return std::round(kind.radius_km + std::sqrt(place.population) / 150);
}

double distance_km(const Place& a, const Place& b) {
  constexpr double kEarthDiameterKm = 12742;
  constexpr double kRadians = std::numbers::pi / 180;
  const double north = std::sin((b.latitude - a.latitude) * kRadians / 2);
  const double east = std::sin((b.longitude - a.longitude) * kRadians / 2);
  const double haversine = north * north + std::cos(a.latitude * kRadians) *
                                               std::cos(b.latitude * kRadians) * east * east;
  return kEarthDiameterKm * std::asin(std::sqrt(std::min(haversine, 1.0)));
}

}  // namespace zouave::kb
