#include "descriptions.h"

#include <unicode/locid.h>

#include <format>
#include <unordered_map>

namespace zouave::ingest {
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
    place.description = kb::description_of(place, names[place.parent_id]);
}

}  // namespace zouave::ingest
