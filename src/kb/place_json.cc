#include <simdjson.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "zouave/base/error.h"
#include "zouave/kb/place.h"
#include "zouave/text/words.h"

namespace zouave::kb {
namespace {

template <typename Value>
std::optional<Value> field(simdjson::dom::object object, std::string_view key,
                           std::string_view expected) {
  simdjson::dom::element element;
  if (object.at_key_case_insensitive(key).get(element) != simdjson::SUCCESS || element.is_null())
    return std::nullopt;
  Value value{};
  if (element.get(value) != simdjson::SUCCESS) throw Error("\"{}\" must be {}", key, expected);
  return value;
}

std::string text_field(simdjson::dom::object object, std::string_view key) {
  return std::string(field<std::string_view>(object, key, "a string").value_or(""));
}

double number_field(simdjson::dom::object object, std::string_view key, double low, double high,
                    std::optional<double> fallback = std::nullopt) {
  const auto value = field<double>(object, key, "a number");
  if (value && (*value < low || *value > high))
    throw Error("\"{}\" is {}, outside {} to {}", key, *value, low, high);
  if (value) return *value;
  if (fallback) return *fallback;
  throw Error("\"{}\" is missing", key);
}

}  // namespace

std::optional<Place> parse_place(std::string_view json) {
  thread_local simdjson::dom::parser parser;
  simdjson::dom::object object;
  if (const auto failure = parser.parse(json.data(), json.size()).get(object)) {
    throw Error("not a JSON object ({})", simdjson::error_message(failure));
  }
  Place place;
  place.kind = text_field(object, "kind");
  if (place.kind == "hazard") return std::nullopt;
  place.id = text_field(object, "id");
  place.name = text_field(object, "name");
  if (place.id.empty()) throw Error("\"id\" is missing");
  if (text::name_key(place.name).empty())
    throw Error("\"name\" is missing, or has no letter or digit");
  place.latitude = number_field(object, "lat", -90, 90);
  place.longitude = number_field(object, "lon", -180, 180);
  place.population = std::max(number_field(object, "population", -1e10, 1e10, 0), 0.0);
  if (const double radius = number_field(object, "radius_km", 0, 20000, 0); radius > 0)
    place.radius_km = radius;
  place.description = text_field(object, "description");
  place.parent_id = text_field(object, "parent");
  place.country = text_field(object, "country");
  place.department = text_field(object, "department");
  place.insee = text_field(object, "insee");
  if (const auto aliases = field<simdjson::dom::array>(object, "aliases", "a list of strings")) {
    for (const auto alias : *aliases) {
      if (!alias.is_string()) throw Error("\"aliases\" must be a list of strings");
      place.aliases.emplace_back(std::string_view(alias));
    }
  }
  return place;
}

std::string format_place(const Place& place) {
  nlohmann::ordered_json line{
      {"id", place.id}, {"name", place.name}, {"lat", place.latitude}, {"lon", place.longitude}};
  const auto add = [&](const char* key, const auto& value) {
    if (!value.empty()) line[key] = value;
  };
  add("aliases", place.aliases);
  add("kind", place.kind);
  add("description", place.description);
  add("parent", place.parent_id);
  add("country", place.country);
  add("department", place.department);
  add("insee", place.insee);
  if (place.population > 0) line["population"] = std::llround(place.population);
  if (place.radius_km) line["radius_km"] = *place.radius_km;
  return line.dump();
}

}  // namespace zouave::kb
