#include <nlohmann/json.hpp>

#include "support/fixtures.h"
#include "support/mock_http.h"
#include "support/process.h"
#include "zouave/ingest/default_gazetteer.h"
#include "zouave/ingest/offline_places.h"
#include "zouave/ingest/wikidata_places.h"

namespace zouave::testing {
namespace {

using Row = std::map<std::string, std::string>;

std::string item(const std::string& id) { return "http://www.wikidata.org/entity/" + id; }

std::vector<Row> rows_for(const std::string& query) {
  const auto asks = [&](const char* pattern) { return query.find(pattern) != std::string::npos; };
  if (asks("wdt:P297 ?code"))
    return {
        {{"item", item("Q142")}, {"code", "FR"}, {"name", "France"}, {"point", "Point(2.0 47.0)"}}};
  if (asks("P2585"))
    return {
        {{"item", item("Q1")}, {"name", "Région"}, {"point", "Point(4 45)"}, {"country", "FR"}}};
  if (asks("P2586")) {
    return {{{"item", item("Q2")},
             {"code", "26"},
             {"name", "Drôme"},
             {"point", "Point(5 44.7)"},
             {"country", "FR"},
             {"parents", item("Q99") + "|" + item("Q1")}}};
  }
  if (asks("Q4022")) {
    return {
        {{"item", item("Q3")}, {"universalName", "Roya"}, {"point", "Point(7.6 43.8)"}},
        {{"item", item("Q4")}, {"name", "Lunaire"}, {"point", "<" + item("Q405") + "> Point(1 1)"}},
        {{"item", item("Q5")},
         {"name", "Inconnue"},
         {"point", "http://www.wikidata.org/.well-known/genid/0"}},
        {{"item", item("Q6")}, {"point", "Point(1 1)"}}};
  }
  if (asks("Q515"))
    return {{{"item", item("Q7")}, {"name", "Ouest"}, {"point", "Point(-1.25E2 -3.5)"}}};
  if (!asks("?code, \"2\"")) return {};
  return {{{"item", item("Q8848")},
           {"code", "26362"},
           {"name", "Valence"},
           {"point", "Point(4.89 44.93)"},
           {"population", "64000"},
           {"aliases", "Valença|Valence-sur-Rhône"},
           {"country", "FR"}}};
}

// The SPARQL 1.1 JSON results format, to callers that follow the service's rules.
void answer_query(const httplib::Request& request, httplib::Response& response) {
  if (!request.get_header_value("User-Agent").starts_with("Zouave/") ||
      request.get_header_value("Accept") != "application/sparql-results+json") {
    response.status = 403;
    return;
  }
  nlohmann::json bindings = nlohmann::json::array();
  for (const Row& row : rows_for(request.get_param_value("query"))) {
    nlohmann::json& binding = bindings.emplace_back();
    for (const auto& [variable, value] : row)
      binding[variable] = {{"type", variable == "item" ? "uri" : "literal"}, {"value", value}};
  }
  response.set_content(nlohmann::json{{"results", {{"bindings", bindings}}}}.dump(),
                       "application/sparql-results+json");
}

kb::Place place_with(const std::vector<kb::Place>& places, const std::string& id) {
  return places.at(
      static_cast<size_t>(std::ranges::find(places, id, &kb::Place::id) - places.begin()));
}

TEST(Wikidata, GivesPlacesThroughThrottlingAndBrokenReplies) {
  std::atomic<int> calls = 0;
  const MockHttp service([&](const httplib::Request& request, httplib::Response& response) {
    answer_query(request, response);
    const int call = ++calls;
    if (call == 1) {
      response.status = 429;
      response.set_header("Retry-After", "37");
    }
    if (call == 2)
      response.body = response.body.substr(0, 40) + "java.util.concurrent.TimeoutException";
  });
  std::vector<int64_t> waits_s;
  const auto places = ingest::fetch_wikidata_places(
      {service.url(), [&](std::chrono::seconds time) { waits_s.push_back(time.count()); }});
  EXPECT_THAT(waits_s, ElementsAre(37, 4));
  EXPECT_EQ(places.size(), 6);
  const kb::Place town = place_with(places, "Q8848");
  EXPECT_EQ(town.latitude, 44.93);
  EXPECT_EQ(town.population, 64000);
  EXPECT_EQ(town.description, "Valence est une commune française, département Drôme.");
  EXPECT_THAT(town.aliases, ElementsAre("Valença", "Valence-sur-Rhône"));
  EXPECT_EQ(place_with(places, "Q2").parent_id, "Q1");
  EXPECT_EQ(place_with(places, "Q1").parent_id, "Q142");
  EXPECT_EQ(place_with(places, "Q3").name, "Roya");
  EXPECT_EQ(place_with(places, "Q7").longitude, -125);
}

TEST(Wikidata, NeverGivesAPartialGazetteer) {
  const MockHttp service([](const httplib::Request& request, httplib::Response& response) {
    answer_query(request, response);
    if (request.get_param_value("query").find("?code, \"7\"") != std::string::npos)
      response.status = 500;
  });
  EXPECT_THAT(error_from([&] { ingest::fetch_wikidata_places({service.url(), [](auto) {}}); }),
              HasSubstr("status 500"));
}

TEST(DefaultGazetteer, ComesFromWikidataOnceAndThenFromTheCache) {
  const TemporaryFolder cache;
  const auto locate_with = [&](const std::string& url) {
    return Process(zouave_command({"locate", "--text", "Séisme à Valence", "--cache", cache / "",
                                   "--wikidata-url", url}))
        .wait();
  };
  const Outcome first = locate_with(MockHttp(answer_query).url());
  EXPECT_THAT(first.out, HasSubstr(R"("wikidata_id":"Q8848")"));
  EXPECT_THAT(first.err, HasSubstr("Gazetteer: wikidata"));
  EXPECT_EQ(
      locate_with(MockHttp([](const auto&, auto&) { ADD_FAILURE() << "asked again"; }).url()).out,
      first.out);
}

TEST(DefaultGazetteer, IsOfflineOnRequestOrWhileWikidataFails) {
  const TemporaryFolder cache;
  std::ignore = cache.with("gazetteers/offline.jsonl", "");
  std::atomic<int> calls = 0;
  const MockHttp service([&](const auto&, httplib::Response& response) {
    ++calls;
    response.status = 403;
  });
  EXPECT_EQ(ingest::default_gazetteer({cache / "", true, service.url()}).name, "offline");
  EXPECT_EQ(calls, 0);
  for (int start = 0; start < 2; ++start)
    EXPECT_EQ(ingest::default_gazetteer({cache / "", false, service.url()}).name, "offline");
  EXPECT_EQ(calls, 1);
  std::filesystem::last_write_time(
      cache / "gazetteers/wikidata-failure.txt",
      std::filesystem::file_time_type::clock::now() - std::chrono::days(2));
  EXPECT_EQ(ingest::default_gazetteer({cache / "", false, MockHttp(answer_query).url()}).name,
            "wikidata");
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
