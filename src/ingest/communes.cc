#include "communes.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "zouave/records/json_reader.h"
#include "zouave/text/words.h"

namespace zouave::ingest {
namespace {

using records::number_at;
using records::text_at;

using Places = std::vector<const kb::Place*>;
using Groups = std::unordered_map<std::string, Places>;

struct Commune {
  kb::Place place;
  Places namesakes;  ///< The GeoNames towns of its name and region.
  std::string district;
  /// Groups that it lies in, smallest first: its seat, postcode and district.
  std::vector<std::string> groups;
  bool is_located = false;
};

// Keyed by region, or by department overseas, then name. A town's other names count only where no
// town has that name as its own.
Groups towns_by_name(const std::vector<Town>& towns) {
  Groups by_name;
  Groups by_alias;
  for (const auto& [place, division] : towns) {
    const auto overseas = overseas_departments().find(place.country);
    if (place.country != "FR" && overseas == overseas_departments().end()) continue;
    const std::string area = place.country == "FR" ? division : overseas->second;
    by_name[area + text::name_key(place.name)].push_back(&place);
    for (const std::string& alias : place.aliases)
      by_alias[area + text::name_key(alias)].push_back(&place);
  }
  by_name.merge(by_alias);
  return by_name;
}

Commune read_commune(simdjson::dom::element entry, Groups& towns) {
  const std::string code = text_at(entry, "code");
  const std::string department = text_at(entry, "departement");
  const std::string seat = text_at(entry, "chefLieu");
  const bool is_current = text_at(entry, "type") == "commune-actuelle";
  Commune commune{
      .place = {.id = "insee:" + code + (is_current ? "" : "D"),  // A seat keeps its old code.
                .name = text_at(entry, "nom"),
                .kind = is_current ? "commune" : "former_commune",
                .population = number_at(entry, "population").value_or(0),
                .parent_id = is_current ? "insee:D" + department : "insee:" + seat,
                .country = "FR",
                .department = department,
                .insee = code},
      .district = "district " + department + text_at(entry, "arrondissement")};
  commune.namesakes = towns[(department.size() == 3 ? department : text_at(entry, "region")) +
                            text::name_key(commune.place.name)];
  commune.groups.push_back("seat " + (is_current ? code : seat));
  if (std::string_view postcode; entry["codesPostaux"].at(0).get(postcode) == simdjson::SUCCESS) {
    commune.groups.push_back("postcode " + std::string(postcode));
  }
  commune.groups.push_back(commune.district);
  return commune;
}

void move_to(Commune& commune, const kb::Place& point) {
  commune.place.latitude = point.latitude;
  commune.place.longitude = point.longitude;
  commune.is_located = true;
}

void locate_by_name(std::vector<Commune>& communes) {
  Groups districts;
  for (const Commune& commune : communes) {
    if (commune.namesakes.size() == 1) districts[commune.district].push_back(commune.namesakes[0]);
  }
  for (Commune& commune : communes) {
    const Places& district = districts[commune.district];
    if (commune.namesakes.empty()) continue;
    const kb::Place middle = middle_of(district.empty() ? commune.namesakes : district);
    const auto km_away = [&](const kb::Place* town) { return kb::distance_km(*town, middle); };
    const kb::Place* nearest = std::ranges::min(commune.namesakes, {}, km_away);
    const double max_km =
        commune.place.department.size() == 3 ? 2000 : 60;  // Archipelagos are wide.
    if (km_away(nearest) <= max_km) move_to(commune, *nearest);
  }
}

void locate_by_neighbours(std::vector<Commune>& communes) {
  constexpr double kMarginKm = 8;
  constexpr double kMaxRadiusKm = 80;
  Groups located;
  for (const Commune& commune : communes) {
    if (!commune.is_located) continue;
    for (const std::string& group : commune.groups) located[group].push_back(&commune.place);
  }
  for (Commune& commune : communes) {
    const auto group = std::ranges::find_if(
        commune.groups, [&](const std::string& name) { return located.contains(name); });
    if (commune.is_located || group == commune.groups.end()) continue;
    const kb::Place middle = middle_of(located[*group]);
    double spread_km = 0;
    for (const kb::Place* neighbour : located[*group])
      spread_km = std::max(spread_km, kb::distance_km(*neighbour, middle));
    commune.place.radius_km = std::round(spread_km + kMarginKm);
    if (spread_km + kMarginKm <= kMaxRadiusKm) move_to(commune, middle);
  }
}

}  // namespace

const std::map<std::string, std::string>& overseas_departments() {
  static const std::map<std::string, std::string> kCodes{
      {"GP", "971"}, {"MQ", "972"}, {"GF", "973"}, {"RE", "974"}, {"PM", "975"}, {"YT", "976"},
      {"BL", "977"}, {"MF", "978"}, {"WF", "986"}, {"PF", "987"}, {"NC", "988"}};
  return kCodes;
}

std::vector<kb::Place> located_communes(const std::string& communes_json,
                                        const std::vector<Town>& towns) {
  Groups by_name = towns_by_name(towns);
  std::vector<Commune> communes;
  simdjson::dom::parser parser;
  for (const simdjson::dom::element entry : parser.parse(communes_json)) {
    if (text_at(entry, "type") != "arrondissement-municipal")
      communes.push_back(read_commune(entry, by_name));
  }
  locate_by_name(communes);
  locate_by_neighbours(communes);
  std::vector<kb::Place> places;
  for (Commune& commune : communes) {
    if (commune.is_located) places.push_back(std::move(commune.place));
  }
  return places;
}

}  // namespace zouave::ingest
