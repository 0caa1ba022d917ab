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
  std::string country;  ///< ISO 3166-1 alpha-2.
  std::string department;
  std::string insee;
};

Category category_of(std::string_view kind);

/// `id` if it is a Wikidata id, else empty.
std::string_view wikidata_id(const Place& place);

/// The place's own radius, or an estimate from its kind and population.
double radius_km(const Place& place);

double distance_km(const Place& a, const Place& b);

/// Parses one line of a gazetteer. Gives nothing for a hazard, which is not a place. Throws Error,
/// naming the field.
std::optional<Place> parse_place(std::string_view json);

/// One line of a gazetteer, without its line ending.
std::string format_place(const Place& place);

}  // namespace zouave::kb
