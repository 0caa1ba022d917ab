#include "descriptions.h"

#include <unicode/locid.h>

#include <format>
#include <unordered_map>

namespace zouave::ingest {
namespace {

std::string what_it_is(const kb::Place& place, std::string_view parent) {
  switch (kb::category_of(place.kind)) {
    case kb::Category::kCommune:
      return std::format("une commune française, département {}", parent);
    case kb::Category::kFormerCommune:
      return std::format("une ancienne commune française, rattachée à {}", parent);
    case kb::Category::kDepartment:
      return std::format("un département français ({}) de la région {}", place.department, parent);
    case kb::Category::kRegion:
      return "une région administrative française";
    case kb::Category::kCity:
      return std::format("une ville du pays {}", parent);
    case kb::Category::kSubdivision:
      return std::format("une subdivision (État, province ou région) du pays {}", parent);
    case kb::Category::kCountry:
      return place.kind == "continent" ? "un continent" : "un pays ou territoire";
    case kb::Category::kRiver:
      return "un cours d'eau";
    default:
      return "un lieu";
  }
}

}  // namespace

std::string french_country_name(const std::string& code) {
  icu::UnicodeString name;
  std::string utf8;
  return icu::Locale("", code.c_str())
      .getDisplayCountry(icu::Locale::getFrench(), name)
      .toUTF8String(utf8);
}

void describe_places(std::vector<kb::Place>& places) {
  std::unordered_map<std::string, std::string> names;
  for (const kb::Place& place : places) names[place.id] = place.name;
  for (kb::Place& place : places)
    place.description =
        std::format("{} est {}.", place.name, what_it_is(place, names[place.parent_id]));
}

}  // namespace zouave::ingest
