#include "zouave/kb/place.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "zouave/base/resources.h"

namespace zouave::kb {
namespace {

struct Kind {
  Category category = Category::kOther;
  double radius_km = 1;
  std::string description = "un lieu";
};

const Kind& kind_named(std::string_view name) {
  static const Kind kUnknown;
  static const auto kKinds = [] {
    constexpr std::array<std::string_view, kCategoryCount> kCategories{
        "commune",     "former_commune", "city",   "department", "region", "country",
        "subdivision", "river",          "nature", "site",       "other"};
    std::map<std::string, Kind, std::less<>> kinds;
    for (const auto& row : resource_rows("place_kinds.tsv")) {
      kinds[row[0]] = {
          static_cast<Category>(std::ranges::find(kCategories, row[1]) - kCategories.begin()),
          std::stod(row[2]), row[3]};
    }
    return kinds;
  }();
  const auto found = kKinds.find(name);
  return found == kKinds.end() ? kUnknown : found->second;
}

}  // namespace

Place copy_of(const PlaceView& view) {
  return {.id = std::string(view.id),
          .name = std::string(view.name),
          .aliases = split(view.aliases, '\n'),
          .kind = std::string(view.kind),
          .description = std::string(view.description),
          .latitude = view.latitude,
          .longitude = view.longitude,
          .population = view.population,
          .radius_km = view.radius_km,
          .parent_id = std::string(view.parent_id),
          .town = std::string(view.town),
          .country = std::string(view.country),
          .department = std::string(view.department),
          .insee = std::string(view.insee)};
}

Category category_of(std::string_view kind) { return kind_named(kind).category; }

std::string description_of(const Place& place, std::string_view parent_name) {
  std::string what = kind_named(place.kind).description;
  if (parent_name.empty())
    what = absl::StrReplaceAll(what, {{" de {parent}", ""}, {" du pays {parent}", ""}});
  return place.name + " est " +
         absl::StrReplaceAll(what, {{"{parent}", parent_name}, {"{code}", place.department}}) + ".";
}

std::string_view wikidata_id(std::string_view id) {
  const bool is_item = id.size() > 1 && id[0] == 'Q' &&
                       id.find_first_not_of("0123456789", 1) == std::string_view::npos;
  return is_item ? id : std::string_view();
}

double radius_km(const Place& place) {
  if (place.radius_km) return *place.radius_km;
  const Kind& kind = kind_named(place.kind);
  if (kind.category != Category::kCommune && kind.category != Category::kCity)
    return kind.radius_km;
  return std::round(kind.radius_km + std::sqrt(place.population) / 150);
}

double great_circle_km(Point a, Point b) {
  constexpr double kEarthDiameterKm = 12742;
  constexpr double kRadians = std::numbers::pi / 180;
  const double north = std::sin((b.latitude - a.latitude) * kRadians / 2);
  const double east = std::sin((b.longitude - a.longitude) * kRadians / 2);
  const double haversine = north * north + std::cos(a.latitude * kRadians) *
                                               std::cos(b.latitude * kRadians) * east * east;
  return kEarthDiameterKm * std::asin(std::sqrt(std::min(haversine, 1.0)));
}

}  // namespace zouave::kb
