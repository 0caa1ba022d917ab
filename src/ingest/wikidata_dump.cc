#include <cmath>
#include <numbers>

#include "wikidata.h"

namespace zouave::ingest {
namespace {

using records::elements_at;
using records::number_at;
using records::text_at;
using simdjson::dom::element;

// The values of a property's preferred statements, or else of its normal ones.
std::vector<element> values_of(element entity, const std::string& property) {
  const auto statements = elements_at(entity, "claims/" + property);
  const auto has_rank = [](std::string_view rank) {
    return [rank](element statement) { return text_at(statement, "rank") == rank; };
  };
  const auto is_best =
      has_rank(std::ranges::any_of(statements, has_rank("preferred")) ? "preferred" : "normal");
  std::vector<element> values;
  for (const element statement : statements) {
    const auto value = records::find(statement, "mainsnak/datavalue/value");
    if (value && is_best(statement)) values.push_back(*value);
  }
  return values;
}

std::vector<std::string> ids_of(element entity, const std::string& property) {
  std::vector<std::string> ids;
  for (const element value : values_of(entity, property)) {
    const std::string id = text_at(value, "id");
    ids.push_back(id.empty() ? "Q" + text_at(value, "numeric-id") : id);
  }
  return ids;
}

std::vector<double> point_of(element entity) {
  for (const element value : values_of(entity, "P625")) {
    const auto latitude = number_at(value, "latitude");
    const auto longitude = number_at(value, "longitude");
    if (!latitude || !longitude || !text_at(value, "globe").ends_with("/Q2")) continue;
    if (auto point = point_at(*latitude, *longitude); !point.empty()) return point;
  }
  return {};
}

// The largest amount whose unit is one of `units`, converted by its factor.
double quantity_of(element entity, const std::string& property,
                   const std::map<std::string, double>& units) {
  double largest = 0;
  for (const element value : values_of(entity, property)) {
    const std::string unit = text_at(value, "unit");
    if (const auto factor = units.find(unit.substr(unit.rfind('/') + 1)); factor != units.end())
      largest = std::max(largest, number_at(value, "amount").value_or(0) * factor->second);
  }
  return largest;
}

double radius_km_of(element entity) {
  const double square_km =
      quantity_of(entity, "P2046", {{"Q712226", 1}, {"Q35852", 1e-2}, {"Q25343", 1e-6}});
  return square_km > 0 ? std::sqrt(square_km / std::numbers::pi)
                       : quantity_of(entity, "P2043", {{"Q828224", 1}, {"Q11573", 1e-3}}) / 2;
}

Item item_of(element entity) {
  Item item{.id = text_at(entity, "id"),
            .types = ids_of(entity, "P31"),
            .point = point_of(entity),
            .population = quantity_of(entity, "P1082", {{"1", 1}, {"", 1}}),
            .radius_km = radius_km_of(entity),
            .parents = ids_of(entity, "P131"),
            .is_dissolved = !values_of(entity, "P576").empty()};
  for (const std::string language : {"fr", "mul"}) {
    if (item.name.empty()) item.name = text_at(entity, "labels/" + language + "/value");
    for (const element alias : elements_at(entity, "aliases/" + language))
      item.aliases.push_back(text_at(alias, "value"));
  }
  if (const auto countries = ids_of(entity, "P17"); !countries.empty()) item.country = countries[0];
  // The later code wins: Paris is a department too, and La Réunion has an ISO code.
  for (const auto& [property, kind] : {std::pair{"P297", "country"},
                                       {"P2585", "region"},
                                       {"P2586", "department"},
                                       {"P374", "commune"}}) {
    if (const auto codes = values_of(entity, property); !codes.empty()) {
      item.kind = kind;
      item.code = text_at(codes[0], "");
    }
  }
  return item;
}

}  // namespace

void read_wikidata_dump(const std::filesystem::path& dump, Wanted wanted, ItemStore& store) {
  const auto add = [&](element entity) {
    const Item item = item_of(entity);
    if (kb::wikidata_id(item.id).empty()) return;
    for (const std::string& parent : ids_of(entity, "P279")) store.add_subclass(item.id, parent);
    const std::string title = text_at(entity, "sitelinks/frwiki/title");
    // A canton without a point may still stand between a place and its department.
    if (wanted == Wanted::kPlaces ? item.point.empty() && item.parents.empty() : title.empty())
      return;
    store.add(item);
    if (!title.empty()) store.add_title(title, item.id);
  };
  store.read_dump(
      dump, {add, {wanted == Wanted::kPlaces ? "\"P625\"" : "\"frwiki\"", "\"P279\"", "\"P131\""}});
}

}  // namespace zouave::ingest
