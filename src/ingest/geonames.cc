#include "geonames.h"

#include <algorithm>
#include <format>

#include "zouave/records/json_reader.h"
#include "zouave/text/unicode.h"

namespace zouave::ingest {
namespace {

using records::number_at;
using records::text_at;

// GeoNames' other names carry no language. This keeps those that a French post could use, and
// drops airport codes and transliterations.
bool could_be_french(std::string_view name) {
  const std::u32string letters = text::decode(name);
  return letters.size() > 3 && text::is_upper(letters[0]) &&
         std::ranges::any_of(letters, text::is_lower) &&
         std::ranges::all_of(letters, [](char32_t c) { return c < 0x100 || c == U'œ'; });
}

}  // namespace

std::vector<Town> read_towns(const std::string& json) {
  simdjson::dom::parser parser;
  std::vector<Town> towns;
  for (const auto [id, town] : simdjson::dom::object(parser.parse(json))) {
    kb::Place place{.id = std::format("geonames:{}", id),
                    .name = text_at(town, "name"),
                    .kind = "city",
                    .latitude = number_at(town, "latitude").value_or(0),
                    .longitude = number_at(town, "longitude").value_or(0),
                    .population = number_at(town, "population").value_or(0),
                    .country = text_at(town, "countrycode")};
    for (const std::string_view name : town["alternatenames"]) {
      if (name != place.name && could_be_french(name)) place.aliases.emplace_back(name);
    }
    towns.push_back({std::move(place), text_at(town, "admin1code")});
  }
  return towns;
}

kb::Place middle_of(std::span<const kb::Place* const> places) {
  const auto median = [&](double kb::Place::* coordinate) {
    std::vector<double> values;
    for (const kb::Place* place : places) values.push_back(place->*coordinate);
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
  };
  return {.latitude = median(&kb::Place::latitude), .longitude = median(&kb::Place::longitude)};
}

}  // namespace zouave::ingest
