#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace zouave::kb {

/// A place's position in its Gazetteer.
using PlaceIndex = uint32_t;

/// The kinds of place that posts name in different ways.
enum class Category : uint8_t {
  kCommune,
  kFormerCommune,
  kCity,
  kDepartment,
  kRegion,
  kCountry,
  kSubdivision,
  kRiver,
  kNature,
  kSite,
  kOther,
};
constexpr size_t kCategoryCount = 11;

constexpr bool is_town(Category category) { return category <= Category::kCity; }

/// A country, or a part of one that holds towns.
constexpr bool is_territory(Category category) {
  return category >= Category::kDepartment && category <= Category::kSubdivision;
}

struct Place {
  std::string id;
  std::string name;
  std::vector<std::string> aliases;
  std::string kind;
  std::string description;
  double latitude = 0;
  double longitude = 0;
  double population = 0;  ///< 0 if unknown.
  std::optional<double> radius_km;
  std::string parent_id;
  std::string town;     ///< The name of the town that it is in, where `parent_id` does not say.
  std::string country;  ///< ISO 3166-1 alpha-2.
  std::string department;
  std::string insee;
};

/// A place as a Gazetteer holds it.
struct PlaceView {
  std::string_view id;
  std::string_view name;
  std::string_view aliases;  ///< One a line.
  std::string_view kind;
  std::string_view description;
  double latitude;
  double longitude;
  double population;
  double radius_km;
  std::string_view parent_id;
  std::string_view town;
  std::string_view country;
  std::string_view department;
  std::string_view insee;
};

Place copy_of(const PlaceView& view);

Category category_of(std::string_view kind);

/// A sentence from the place's kind and parent, in the wording that the encoders learned.
std::string description_of(const Place& place, std::string_view parent_name);

/// `id` if it is a Wikidata id, else empty.
std::string_view wikidata_id(std::string_view id);

/// The place's own radius, or an estimate from its kind and population.
double radius_km(const Place& place);

struct Point {
  double latitude = 0;
  double longitude = 0;
};

double great_circle_km(Point a, Point b);

/// Between any two things that have a latitude and a longitude.
double distance_km(const auto& a, const auto& b) {
  return great_circle_km({a.latitude, a.longitude}, {b.latitude, b.longitude});
}

}  // namespace zouave::kb
