#include "item_places.h"

#include <re2/re2.h>

#include <cmath>
#include <deque>
#include <set>

#include "zouave/text/words.h"

namespace zouave::ingest {
namespace {

using kb::Category;

std::string country_of(const Item& item, ItemStore& store) {
  if (item.kind == "country") return item.code;
  if (!item.code.empty() || item.country == "Q142") return "FR";
  if (kb::wikidata_id(item.country).empty()) return item.country;
  const auto country = store.find(item.country);
  return country && country->kind == "country" ? country->code : "";
}

// "" for what is not a place of today. Most things with a point are places, so that is the default.
std::string kind_of(const Item& item, ItemStore& store) {
  const std::string by_type = store.class_of(item).value_or(ItemClass{.kind = "site"}).kind;
  // Districts of Paris and merged communes have INSEE codes too.
  const bool is_part_of_town = kb::category_of(by_type) == Category::kFormerCommune;
  std::string kind =
      item.kind.empty() || (item.kind == "commune" && is_part_of_town) ? by_type : item.kind;
  if (item.is_dissolved) {
    if (kind == "commune" || kind == "former_commune") return "former_commune";
    return kind == "region" ? "historic_region" : "";
  }
  if (kind == "city" || kind == "subdivision") {
    // Cantons and the like are named after towns, and no post means them.
    if (country_of(item, store) == "FR") return kind == "city" ? "hamlet" : "";
  }
  return kind == "-" ? "" : kind;
}

std::string department_of(const Item& item) {
  if (item.kind != "commune") return item.kind == "department" ? item.code : "";
  return item.code.substr(0, item.code.starts_with("97") || item.code.starts_with("98") ? 3 : 2);
}

// Wikidata's own parent of a commune is often a canton, so its code decides.
std::optional<Item> parent_of(const Item& item, const kb::Place& place, ItemStore& store) {
  constexpr size_t kMaxVisits = 12;
  std::deque<std::string> ids(item.parents.begin(), item.parents.end());
  if (place.kind == "commune") ids.push_front(store.id_with_code("department", place.department));
  if (place.kind == "city" || place.kind == "river") ids.clear();
  for (size_t i = 0; i < std::min(ids.size(), kMaxVisits); ++i) {
    auto above = ids[i] != item.id ? store.find(ids[i]) : std::nullopt;
    if (!above) continue;
    if (!above->point.empty() && !above->is_dissolved &&
        kb::category_of(kind_of(*above, store)) <= Category::kSubdivision)
      return above;
    ids.insert(ids.end(), above->parents.begin(), above->parents.end());
  }
  return place.kind == "country" ? std::nullopt
                                 : store.find(store.id_with_code("country", place.country));
}

void add_aliases(const Item& item, const std::string& town, ItemStore& store, kb::Place& place) {
  static const RE2 kQualifier(R"( \(.*\)$)");
  std::vector<std::string> names = item.aliases;
  for (std::string& name : store.wikipedia_names(item.id)) {
    RE2::Replace(&name, kQualifier, "");
    names.push_back(std::move(name));
  }
  // Locals say "église Saint-Paul" for "église Saint-Paul de Nîmes", but not "gare" for its
  // station.
  for (const std::string joiner : {" de ", " d'"}) {
    if (town.empty() || !place.name.ends_with(joiner + town)) continue;
    const std::string rest = place.name.substr(0, place.name.size() - joiner.size() - town.size());
    if (rest.contains(' ') && rest != text::to_lower(rest)) names.push_back(rest);
  }
  std::set<std::string> keys{"", text::name_key(place.name)};
  for (std::string& name : names) {
    if (keys.insert(text::name_key(name)).second) place.aliases.push_back(std::move(name));
  }
}

}  // namespace

std::optional<kb::Place> place_of(const Item& item, ItemStore& store) {
  kb::Place place{.id = item.id,
                  .name = item.name,
                  .kind = kind_of(item, store),
                  .description = store.sentence_of(item.id),
                  .latitude = item.point.at(0),
                  .longitude = item.point.at(1),
                  .population = item.population,
                  .country = country_of(item, store),
                  .department = department_of(item),
                  .insee = item.kind == "commune" ? item.code : ""};
  if (place.kind.empty() || text::name_key(place.name).empty()) return std::nullopt;
  if (item.radius_km > 0) place.radius_km = std::ceil(item.radius_km * 10) / 10;
  const Item parent = parent_of(item, place, store).value_or(Item());
  place.parent_id = parent.id;
  if (place.department.empty()) place.department = department_of(parent);
  if (place.description.empty()) place.description = kb::description_of(place, parent.name);
  add_aliases(item, kb::category_of(place.kind) == Category::kOther ? parent.name : "", store,
              place);
  return place;
}

}  // namespace zouave::ingest
