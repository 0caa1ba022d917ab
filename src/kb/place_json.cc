#include <algorithm>
#include <cmath>

#include "place_fields.h"
#include "zouave/base/error.h"

namespace zouave::kb {
namespace {

using records::elements_at;
using records::text_at;

records::Fields members_of(simdjson::dom::element record) {
  simdjson::dom::object object;
  if (record.get(object) != simdjson::SUCCESS) throw Error("not a JSON object");
  // Records of one file share their keys, and matching them costs more than the rest.
  thread_local std::vector<std::string> matched_keys;
  thread_local std::map<std::string, size_t> positions;
  std::vector<std::string> keys;
  std::vector<simdjson::dom::element> values;
  for (const auto [key, value] : object) {
    keys.emplace_back(key);
    values.push_back(value);
  }
  if (keys != matched_keys) {
    records::Columns::Match match = place_columns().match(keys);
    if (!match.ambiguity.empty()) throw Error("{}", match.ambiguity);
    positions = std::move(match.positions);
    matched_keys = keys;
  }
  records::Fields fields;
  for (const auto& [field, position] : positions) {
    std::string& text = fields[field] = text_at(values[position], "");
    if (field != "aliases") continue;
    for (const auto alias : elements_at(values[position], "")) text += text_at(alias, "") + "\n";
  }
  return fields;
}

void add_points(simdjson::dom::element coordinates, std::vector<Point>& points) {
  const auto parts = elements_at(coordinates, "");
  if (parts.size() < 2 || parts[0].is_array()) {
    for (const auto part : parts) add_points(part, points);
    return;
  }
  const auto longitude = records::number_at(parts[0], "");
  const auto latitude = records::number_at(parts[1], "");
  if (!longitude || !latitude) throw Error("the coordinates are not numbers");
  points.push_back({*latitude, *longitude});
}

// A line is pinned on its middle vertex and an area in the middle of its box.
void add_geometry(simdjson::dom::element geometry, records::Fields& fields) {
  std::vector<Point> points;
  auto parts = elements_at(geometry, "geometries");
  parts.push_back(geometry);
  for (const auto part : parts) {
    if (const auto coordinates = records::find(part, "coordinates"))
      add_points(*coordinates, points);
  }
  if (points.empty()) return;
  Point centre = points[points.size() / 2];
  if (text_at(geometry, "type").ends_with("Polygon")) {
    const auto [south, north] = std::ranges::minmax(points, {}, &Point::latitude);
    const auto [west, east] = std::ranges::minmax(points, {}, &Point::longitude);
    if (east.longitude - west.longitude < 180 || std::abs(east.longitude) > 180)
      centre = {(south.latitude + north.latitude) / 2, (west.longitude + east.longitude) / 2};
  }
  double radius_km = 0;
  for (const Point& point : points) radius_km = std::max(radius_km, distance_km(point, centre));
  fields["lat"] = std::format("{}", centre.latitude);
  fields["lon"] = std::format("{}", centre.longitude);
  if (fields["radius_km"].empty()) fields["radius_km"] = std::format("{:.2f}", radius_km);
}

}  // namespace

const records::Columns& place_columns() {
  static const records::Columns kColumns("place");
  return kColumns;
}

records::Fields fields_of(simdjson::dom::element record) {
  const auto properties = records::find(record, "properties");
  if (!properties) return members_of(record);
  records::Fields fields = members_of(*properties);
  if (fields["id"].empty()) fields["id"] = text_at(record, "id");
  if (const auto geometry = records::find(record, "geometry")) add_geometry(*geometry, fields);
  return fields;
}

}  // namespace zouave::kb
