#include "zouave/ingest/offline_places.h"

#include <nlohmann/json.hpp>

#include "support/fixtures.h"
#include "support/process.h"

namespace zouave::testing {
namespace {

kb::Place place_with(const std::vector<kb::Place>& places, const std::string& id) {
  return places.at(
      static_cast<size_t>(std::ranges::find(places, id, &kb::Place::id) - places.begin()));
}

TEST(OfflinePlaces, JoinsCommunesToTheRightNamesakeAndGuessesNoId) {
  const auto commune = [](const char* code, const char* name) {
    return nlohmann::json{{"code", code},        {"nom", name},    {"type", "commune-actuelle"},
                          {"departement", "26"}, {"region", "84"}, {"codesPostaux", {"26000"}}};
  };
  const auto town = [](const char* name, double latitude, const char* country) {
    return nlohmann::json{{"name", name},
                          {"latitude", latitude},
                          {"longitude", 5},
                          {"countrycode", country},
                          {"admin1code", "84"},
                          {"population", 200000},
                          {"alternatenames", {"Londres", "LON"}}};
  };
  const auto places = ingest::offline_places(
      {.communes = nlohmann::json{commune("26001", "Unique"), commune("26002", "Saint-Double"),
                                  commune("26003", "Absente")}
                       .dump(),
       .departments = R"([{"code":"26","nom":"Drôme","region":"84"}])",
       .regions = R"([{"code":"84","nom":"Région"}])",
       .towns = nlohmann::json{{"1", town("Unique", 44, "FR")},
                               {"2", town("St Double", 46, "FR")},
                               {"3", town("Saint-Double", 44.2, "FR")},
                               {"4", town("London", 51, "GB")}}
                    .dump(),
       .countries =
           R"({"FR":{"name":"France","geonameid":10},"GB":{"name":"United Kingdom","geonameid":11}})",
       .us_states = "{}",
       .borders = R"({"features":[{"properties":{"iso1A2":"FR","wikidata":"Q142"}}]})"});
  EXPECT_EQ(place_with(places, "insee:26002").latitude, 44.2);
  EXPECT_DOUBLE_EQ(place_with(places, "insee:26003").latitude, 44.1);
  EXPECT_EQ(place_with(places, "insee:26003").radius_km, 19);
  EXPECT_EQ(place_with(places, "insee:R84").parent_id, "Q142");
  EXPECT_EQ(place_with(places, "geonames:11").name, "Royaume-Uni");
  EXPECT_THAT(place_with(places, "geonames:4").aliases, ElementsAre("Londres"));
}

TEST(OfflinePlaces, RefusesAPackageThatIsNotThePinnedOne) {
  const TemporaryFolder folder;
  std::ignore = folder.with("etalab-decoupage-administratif-6.0.0.tgz", "something else");
  EXPECT_THAT(error_from([&] { ingest::fetch_offline_sources(folder / ""); }),
              HasSubstr("checksum"));
}

}  // namespace
}  // namespace zouave::testing
