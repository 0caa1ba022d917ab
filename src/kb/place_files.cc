#include "zouave/kb/place_files.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "place_fields.h"
#include "zouave/base/error.h"
#include "zouave/base/json.h"
#include "zouave/records/table_reader.h"

namespace zouave::kb {
namespace {

class FileReader {
 public:
  FileReader(const std::filesystem::path& file, PlaceList& list) : lines_(file), list_(list) {}

  void read() {
    records::starts_with_json(lines_) || !read_table() ? read_json() : void();
    if (ids_.empty()) {
      throw Error(
          "{} holds no place; it needs JSON records, GeoJSON or CSV columns with a name, lat and "
          "lon{}",
          lines_.name(), fault_count_ == 0 ? "" : " (" + list_.faults[first_fault_] + ")");
    }
    if (fault_count_ > kMaxReportedFaults)
      list_.faults.push_back(std::format("{}: {} faults in all", lines_.name(), fault_count_));
  }

 private:
  static constexpr size_t kMaxReportedFaults = 20;

  bool read_table() {
    auto table = records::TableReader::open(lines_, place_columns(), [](const auto& found) {
      return found.has("name") && (found.has("point") || (found.has("lat") && found.has("lon")));
    });
    if (!table) return false;
    while (auto row = table->next()) add(row->where, row->error, [&] { return row->fields; });
    return true;
  }

  void read_json() {
    records::JsonReader reader(lines_);
    while (const auto record = reader.next()) {
      if (!record->error.empty() || !records::find(record->value, "features")) {
        add(record->where, record->error, [&] { return fields_of(record->value); });
        continue;
      }
      size_t count = 0;
      for (const auto feature : records::elements_at(record->value, "features")) {
        add(std::format("{}, feature {}", lines_.name(), ++count), "",
            [&] { return fields_of(feature); });
      }
    }
  }

  void add(const std::string& where, const std::string& error, const auto& fields) {
    try {
      if (!error.empty()) throw Error("{}", error);
      auto place = place_from(fields());
      if (!place) return;
      if (!ids_.insert(place->id).second && !place->id.starts_with(kOwnIdPrefix))
        report(std::format("{}: this replaces an earlier place with the id {}", where, place->id));
      list_.places.push_back(std::move(*place));
    } catch (const Error& fault) {
      report(std::format("{}: {}; this place is skipped", where, fault.what()));
    }
  }

  void report(std::string fault) {
    if (++fault_count_ <= kMaxReportedFaults) list_.faults.push_back(std::move(fault));
  }

  LineReader lines_;
  PlaceList& list_;
  absl::flat_hash_set<std::string> ids_;
  size_t first_fault_ = list_.faults.size();
  size_t fault_count_ = 0;
};

}  // namespace

PlaceList read_places(std::span<const std::filesystem::path> files) {
  PlaceList list;
  for (const auto& file : files) FileReader(file, list).read();
  return list;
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
  add("town", place.town);
  add("country", place.country);
  add("department", place.department);
  add("insee", place.insee);
  if (place.population > 0) line["population"] = std::llround(place.population);
  if (place.radius_km) line["radius_km"] = *place.radius_km;
  return json_line(line);
}

}  // namespace zouave::kb
