#include "zouave/ingest/wikidata_places.h"

#include <cmath>
#include <cstdlib>
#include <regex>
#include <unordered_set>

#include "descriptions.h"
#include "sparql.h"
#include "zouave/base/error.h"
#include "zouave/base/progress.h"
#include "zouave/base/resources.h"
#include "zouave/text/words.h"

namespace zouave::ingest {
namespace {

// One query: a kind of place, and the pattern that binds ?item and perhaps ?code.
struct Page {
  std::string kind;
  std::string pattern;
};

// Parents come before their places. Communes go by INSEE code, as the service allows a query 60 s.
std::vector<Page> pages() {
  std::vector<Page> all;
  for (const auto& row : resource_rows("wikidata_kinds.tsv")) {
    if (row[0] != "commune") all.push_back({row[0], row[1]});
    for (char digit = '0'; row[0] == "commune" && digit <= '9'; ++digit) {
      all.push_back({row[0], std::format("{} FILTER(STRSTARTS(?code, \"{}\"))", row[1], digit)});
    }
  }
  return all;
}

std::string query_for(const Page& page) {
  constexpr std::string_view kSlot = "%PATTERN%";
  std::string query(resource("wikidata_places.rq"));
  return query.replace(query.find(kSlot), kSlot.size(), page.pattern);
}

std::string id_of(const std::string& uri) { return uri.substr(uri.rfind('/') + 1); }

std::string department_of(const std::string& insee) {
  return insee.substr(0, insee.starts_with("97") || insee.starts_with("98") ? 3 : 2);
}

// A point on another globe begins with that globe's address, and an unknown one is no point at all.
std::optional<kb::Place> place_of(SparqlRow& row, const std::string& kind) {
  static const std::regex kPoint(R"(Point\(([-+.\dE]{1,30}) ([-+.\dE]{1,30})\))",
                                 std::regex::icase);
  std::smatch point;
  kb::Place place{.id = id_of(row["item"]),
                  .name = row[row["name"].empty() ? "universalName" : "name"],
                  .kind = kind};
  if (!std::regex_match(row["point"], point, kPoint) || text::name_key(place.name).empty())
    return std::nullopt;
  place.longitude = std::remainder(std::strtod(point.str(1).c_str(), nullptr), 360);
  place.latitude = std::strtod(point.str(2).c_str(), nullptr);
  place.population = std::strtod(row["population"].c_str(), nullptr);
  place.aliases = split(row["aliases"], '|');
  std::erase(place.aliases, "");
  place.country = kind == "country" ? row["code"] : row["country"];
  if (kind == "department") place.department = row["code"];
  if (kind == "commune") {
    place.insee = row["code"];
    place.department = department_of(place.insee);
  }
  return place;
}

// Wikidata's own parent of a commune is often a canton or a district, so codes decide instead.
class Hierarchy {
 public:
  void insert(kb::Place& place, const std::vector<std::string>& stated_parents) {
    if (place.kind == "country") by_code_[place.country] = place.id;
    if (place.kind == "department") by_code_[place.department] = place.id;
    if (place.kind == "region") regions_.insert(place.id);
    // Nearest last. Paris is a department and a commune, and cannot be its own parent.
    std::vector<std::string> parents{place.country.empty() ? "" : by_code_[place.country]};
    for (const std::string& uri : stated_parents) {
      if (regions_.contains(id_of(uri))) parents.push_back(id_of(uri));
    }
    if (!place.department.empty()) parents.push_back(by_code_[place.department]);
    for (const std::string& parent : parents) {
      if (!parent.empty() && parent != place.id) place.parent_id = parent;
    }
  }

 private:
  std::map<std::string, std::string> by_code_;  ///< Countries and departments.
  std::unordered_set<std::string> regions_;
};

}  // namespace

std::vector<kb::Place> fetch_wikidata_places(const QueryService& service) {
  std::vector<kb::Place> places;
  Hierarchy hierarchy;
  std::map<std::string, size_t> counts;
  const std::vector<Page> queries = pages();
  Progress progress("Asking Wikidata", queries.size());
  for (const Page& page : queries) {
    size_t& count = counts[page.kind];
    for (SparqlRow& row : run_query(service, query_for(page))) {
      auto place = place_of(row, page.kind);
      if (!place) continue;
      hierarchy.insert(*place, split(row["parents"], '|'));
      places.push_back(std::move(*place));
      ++count;
    }
    progress.advance(1);
  }
  for (const auto& [kind, count] : counts) {
    if (count == 0) throw Error("it returned no {}", kind);
  }
  describe_places(places);
  return places;
}

}  // namespace zouave::ingest
