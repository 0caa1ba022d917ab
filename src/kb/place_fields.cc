#include "place_fields.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <cmath>

#include "zouave/base/error.h"
#include "zouave/text/words.h"

namespace zouave::kb {
namespace {

// The apostrophe is how a spreadsheet marks a number as text.
std::string compact(std::string_view number) {
  return absl::StrReplaceAll(number.substr(number.starts_with('\'') ? 1 : 0),
                             {{" ", ""}, {"\u00A0", ""}, {"\u202F", ""}, {"−", "-"}, {",", "."}});
}

double number_from(std::string_view field, std::string_view written) {
  if (written.empty()) throw Error("\"{}\" is missing", field);
  std::string digits = compact(written);
  if (digits.ends_with("°")) digits.erase(digits.size() - std::string_view("°").size());
  double number = 0;
  if (!absl::SimpleAtod(digits, &number) || !std::isfinite(number))
    throw Error(R"("{}" is "{:.40}", which is not a decimal number)", field, written);
  return number;
}

bool is_blank(const std::string& cell) {
  const std::string key = text::name_key(cell);
  return key.empty() || key == "na" || key == "nan" || key == "null" || key == "nc";
}

double population_from(const std::string& written) {
  static const RE2 kGrouped(R"(\d{1,3}([.']\d{3})+)");
  if (is_blank(written)) return 0;
  std::string digits = compact(written);
  if (RE2::FullMatch(digits, kGrouped)) absl::StrReplaceAll({{".", ""}, {"'", ""}}, &digits);
  return std::clamp(number_from("population", digits), 0.0, 1e10);
}

// "44.13, 4.08" as map sites copy it, or the "POINT (4.08 44.13)" of a GIS.
void split_point(records::Fields& fields) {
  static const RE2 kWellKnown(R"((?i)point\s*z?\s*\(\s*(\S+)\s+([^\s)]+)[^)]*\))");
  static const RE2 kPair(R"(\(?([-+]?\d+[.,]\d+)\s*[,; ]\s*([-+]?\d+[.,]\d+)\)?)");
  const std::string& point = fields["point"];
  if (!RE2::FullMatch(point, kWellKnown, &fields["lon"], &fields["lat"]) &&
      !RE2::FullMatch(point, kPair, &fields["lat"], &fields["lon"])) {
    throw Error(R"("{:.40}" is not a latitude and a longitude in decimal degrees)", point);
  }
}

void check_coordinates(const Place& place) {
  const auto fail = [&](std::string_view cause) {
    throw Error("latitude {} and longitude {} {}", place.latitude, place.longitude, cause);
  };
  if (std::abs(place.latitude) > 180 || std::abs(place.longitude) > 180)
    fail("are out of range; if they are projected (Lambert 93), export them in WGS 84 degrees");
  if (std::abs(place.latitude) > 90) fail("are out of range; they may be swapped");
  const bool is_own = place.country.empty() && wikidata_id(place.id).empty();
  if (!is_own && place.country != "FR") return;
  if (place.latitude == 0 && place.longitude == 0) fail("are how some programs write \"unknown\"");
  if (place.latitude > -5.5 && place.latitude < 9.6 && place.longitude > 41.3 &&
      place.longitude < 51.2) {
    fail("are those of France, swapped; if the place really is in East Africa, give its country");
  }
}

// Spreadsheets drop leading zeros.
std::string code_from(const std::string& written, size_t digits) {
  return written.size() + 1 == digits ? "0" + written : absl::AsciiStrToUpper(written);
}

}  // namespace

std::optional<Place> place_from(records::Fields fields) {
  Place place{.id = text::trim(fields["id"]),
              .name = text::trim(fields["name"]),
              .kind = text::to_lower(fields["kind"]),
              .description = fields["description"],
              .parent_id = fields["parent"],
              .town = fields["town"],
              .country = absl::AsciiStrToUpper(fields["country"]),
              .department = code_from(fields["department"], 2),
              .insee = code_from(fields["insee"], 5)};
  if (place.kind == "hazard") return std::nullopt;
  const std::string key = text::name_key(place.name);
  if (key.empty()) throw Error("\"name\" is missing, or has no letter or digit");
  if (fields["lat"].empty() && !fields["point"].empty()) split_point(fields);
  place.latitude = number_from("lat", fields["lat"]);
  place.longitude = number_from("lon", fields["lon"]);
  if (place.country == "FRANCE") place.country = "FR";
  check_coordinates(place);
  place.population = population_from(fields["population"]);
  if (!is_blank(fields["radius_km"])) {
    const double radius_km = number_from("radius_km", fields["radius_km"]);
    if (radius_km < 0) throw Error("\"radius_km\" is negative");
    if (radius_km > 0) place.radius_km = radius_km;
  }
  for (const std::string_view alias :
       absl::StrSplit(fields["aliases"], absl::ByAnyChar("\n|;"), absl::SkipWhitespace())) {
    place.aliases.push_back(text::trim(alias));
  }
  if (place.id.empty())
    place.id =
        std::format("{}{}:{:.5f}:{:.5f}", kOwnIdPrefix, key, place.latitude, place.longitude);
  return place;
}

}  // namespace zouave::kb
