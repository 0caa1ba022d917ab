#include "zouave/ingest/offline_places.h"

#include <algorithm>
#include <deque>
#include <format>

#include "communes.h"
#include "descriptions.h"
#include "zouave/records/json_reader.h"

namespace zouave::ingest {
namespace {

using records::number_at;
using records::text_at;

// Whether a foreign town is large or near enough to come up in French posts.
bool is_notable(const kb::Place& town) {
  constexpr std::string_view kNearOrFrenchSpeaking =
      "AD BE CA CH DE DZ ES GB GR HT IT LB LU MA MC NL PT SN TN";
  return town.population >= (kNearOrFrenchSpeaking.contains(town.country) ? 20'000 : 100'000);
}

class Builder {
 public:
  explicit Builder(const OfflineSources& sources)
      : sources_(sources), towns_(read_towns(sources.towns)) {
    for (const simdjson::dom::element feature : parser_.parse(sources.borders)["features"]) {
      const simdjson::dom::element properties = feature["properties"];
      wikidata_ids_[text_at(properties, "iso1A2")] = text_at(properties, "wikidata");
    }
  }

  std::vector<kb::Place> build() {
    add_countries();
    add_foreign_towns();
    add_france();
    std::vector<kb::Place> places(places_.begin(), places_.end());
    describe_places(places);
    return places;
  }

 private:
  void add(kb::Place place) {
    const kb::Place& added = places_.emplace_back(std::move(place));
    members_[added.parent_id].push_back(&added);
  }

  // Adds an area in the middle of the places listed under `key`, unless there are none.
  void add_area(kb::Place area, const std::string& key) {
    const auto& members = members_[key];
    if (members.empty()) return;
    const kb::Place middle = middle_of(members);
    area.latitude = middle.latitude;
    area.longitude = middle.longitude;
    if (area.population == 0) {
      for (const kb::Place* member : members) area.population += member->population;
    }
    add(std::move(area));
  }

  void add_countries() {
    for (const Town& town : towns_) {
      members_[town.place.country].push_back(&town.place);
      members_[town.place.country + town.division].push_back(&town.place);
    }
    for (const auto [key, country] : simdjson::dom::object(parser_.parse(sources_.countries))) {
      const std::string code(key);
      if (overseas_departments().contains(code)) continue;
      country_ids_[code] =
          wikidata_ids_[code].empty()
              ? std::format("geonames:{:.0f}", number_at(country, "geonameid").value_or(0))
              : wikidata_ids_[code];
      add_area({.id = country_ids_[code],
                .name = french_country_name(code),
                .aliases = {text_at(country, "name")},
                .kind = "country",
                .population = number_at(country, "population").value_or(0),
                .country = code},
               code);
    }
    for (const auto [code, state] : simdjson::dom::object(parser_.parse(sources_.us_states))) {
      add_area({.id = std::format("geonames:{:.0f}", number_at(state, "geonameid").value_or(0)),
                .name = text_at(state, "name"),
                .kind = "subdivision",
                .parent_id = country_ids_["US"],
                .country = "US"},
               std::format("US{}", code));
    }
  }

  void add_foreign_towns() {
    for (const Town& town : towns_) {
      const auto country = country_ids_.find(town.place.country);
      if (town.place.country == "FR" || country == country_ids_.end() || !is_notable(town.place))
        continue;
      kb::Place place = town.place;
      place.parent_id = country->second;
      add(std::move(place));
    }
  }

  void add_france() {
    for (kb::Place& commune : located_communes(sources_.communes, towns_)) add(std::move(commune));
    for (const simdjson::dom::element entry : parser_.parse(sources_.departments)) {
      const std::string code = text_at(entry, "code");
      const std::string id = "insee:D" + code;
      // Overseas, the region is the same place as the department.
      const std::string parent =
          code.size() == 3 ? country_ids_["FR"] : "insee:R" + text_at(entry, "region");
      if (code == "75") {  // Paris is listed as a commune.
        for (kb::Place& place : places_)
          place.parent_id = place.parent_id == id ? parent : place.parent_id;
        continue;
      }
      add_area({.id = id,
                .name = text_at(entry, "nom"),
                .kind = "department",
                .parent_id = parent,
                .country = "FR",
                .department = code},
               id);
    }
    for (const simdjson::dom::element entry : parser_.parse(sources_.regions)) {
      const std::string id = "insee:R" + text_at(entry, "code");
      add_area({.id = id,
                .name = text_at(entry, "nom"),
                .kind = "region",
                .parent_id = country_ids_["FR"],
                .country = "FR"},
               id);
    }
  }

  const OfflineSources& sources_;
  simdjson::dom::parser parser_;
  std::vector<Town> towns_;
  std::map<std::string, std::string> wikidata_ids_;
  std::map<std::string, std::string> country_ids_;
  std::deque<kb::Place> places_;
  std::map<std::string, std::vector<const kb::Place*>> members_;
};

}  // namespace

std::vector<kb::Place> offline_places(const OfflineSources& sources) {
  return Builder(sources).build();
}

}  // namespace zouave::ingest
