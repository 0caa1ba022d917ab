#include <regex>

#include "support/dumps.h"
#include "support/fixtures.h"
#include "support/mock_http.h"
#include "zouave/ingest/default_gazetteer.h"
#include "zouave/ingest/gazetteer_build.h"
#include "zouave/kb/place_files.h"

namespace zouave::testing {
namespace {

using Row = std::map<std::string, std::string>;

std::string item(const std::string& id) { return "http://www.wikidata.org/entity/" + id; }

std::vector<Row> rows_for(const std::string& query) {
  const auto asks = [&](const char* pattern) { return query.contains(pattern); };
  const auto french = [](const char* id, const char* name, Row more) {
    more.insert(
        {{"item", item(id)}, {"name", name}, {"point", "Point(4.89 44.93)"}, {"country", "FR"}});
    return more;
  };
  if (asks("wdt:P297 ?code")) return {french("Q142", "France", {{"code", "FR"}})};
  if (asks("P2585")) return {french("Q1", "Région", {{"code", "84"}})};
  if (asks("P2586"))
    return {french("Q2", "Drôme", {{"code", "26"}, {"parents", item("Q99") + "|" + item("Q1")}})};
  if (asks("P374"))
    return {french(
        "Q8848", "Valence",
        {{"code", "26362"}, {"population", "64000"}, {"area", "3.7E7"}, {"aliases", "Valença|"}})};
  if (asks("Q55488")) return {french("Q8", "gare de Valence-Ville", {{"parents", item("Q8848")}})};
  if (asks("Q515") || asks("P36"))
    return {{{"item", item("Q7")}, {"name", "Ouest"}, {"point", "Point(-1.25E2 -3.5)"}}};
  if (!asks("Q4022")) return {};
  return {french("Q4", "Lunaire", {{"point", "<" + item("Q405") + "> Point(1 1)"}}),
          french("Q5", "Inconnue", {{"point", "http://www.wikidata.org/.well-known/genid/0"}}),
          french("Q10", "Infinie", {{"point", "Point(inf 1)"}}),
          french("Q6", "", {}),
          french("Q3", "", {{"universalName", "Roya"}}),
          french("Q9", "Drôme", {})};
}

// The SPARQL 1.1 JSON results format, to callers that follow the service's rules.
void answer_query(const httplib::Request& request, httplib::Response& response) {
  const std::string query = request.get_param_value("query");
  std::smatch page;
  if (!request.get_header_value("User-Agent").starts_with("Zouave/") ||
      request.get_header_value("Accept") != "application/sparql-results+json" ||
      !std::regex_search(query, page, std::regex(R"(LIMIT (\d+) OFFSET (\d+))"))) {
    response.status = 403;
    return;
  }
  nlohmann::json bindings = nlohmann::json::array();
  const std::vector<Row> rows = rows_for(query);
  for (size_t i = std::stoul(page[2]); i < rows.size() && bindings.size() < std::stoul(page[1]);
       ++i) {
    nlohmann::json& binding = bindings.emplace_back();
    for (const auto& [variable, value] : rows[i])
      binding[variable] = {{"type", variable == "item" ? "uri" : "literal"}, {"value", value}};
  }
  response.set_content(nlohmann::json{{"results", {{"bindings", bindings}}}}.dump(),
                       "application/sparql-results+json");
}

class KbBuild : public ::testing::Test {
 protected:
  std::map<std::string, kb::Place> written() {
    std::map<std::string, kb::Place> places;
    for (const kb::Place& place : kb::read_places({&options.output, 1}).places)
      places[place.id] = place;
    return places;
  }
  std::map<std::string, kb::Place> build() {
    ingest::build_gazetteer(options);
    return written();
  }

  TemporaryFolder folder;
  ingest::BuildOptions options{.service = {.wait = [](auto) {}},
                               .output = folder / "places.jsonl.gz"};
};

TEST_F(KbBuild, ReadsADumpThroughItsOddSnaks) {
  using ::testing::Key;
  for (const char* compressor : {"gzip", "bzip2"}) {
    options.wikidata_dump = small_wikidata_dump(folder, compressor);
    auto places = build();
    EXPECT_THAT(places, ElementsAre(Key("Q10"), Key("Q142"), Key("Q20"), Key("Q22"), Key("Q30"),
                                    Key("Q39"), Key("Q40")));
    EXPECT_EQ(
        kb::format_place(places["Q20"]),
        R"({"id":"Q20","name":"Le Teil","lat":44.547,"lon":4.661,"kind":"commune",)"
        R"("description":"Le Teil est une commune française, département Ardèche.","parent":"Q10",)"
        R"("country":"FR","department":"07","insee":"07319","population":8800,"radius_km":3.0})");
    EXPECT_EQ(places["Q30"].kind + places["Q30"].parent_id, "bridgeQ20");
    EXPECT_EQ(places["Q22"].kind, "former_commune");
    EXPECT_EQ(places["Q40"].description, "Genève est une ville du pays Suisse.");
  }
  options.countries = {"CH"};
  options.kinds = {"city"};
  EXPECT_THAT(build(), ElementsAre(Key("Q40")));
}

TEST_F(KbBuild, TakesDescriptionsAndAliasesFromWikipedia) {
  options.wikidata_dump = small_wikidata_dump(folder, "gzip");
  options.wikipedia_dump = small_wikipedia_dump(folder);
  auto places = build();
  EXPECT_EQ(places["Q20"].description, "Le Teil est une ville française d'Ardèche.");
  EXPECT_THAT(places["Q20"].aliases, ElementsAre("Lo Telh", "Teil-d'Ardèche"));
  EXPECT_THAT(places["Q142"].aliases, IsEmpty());
}

TEST_F(KbBuild, WritesNothingFromADumpThatIsCutShort) {
  const std::string whole = read_file(small_wikidata_dump(folder, "gzip"));
  for (const std::string& content :
       {whole.substr(0, whole.size() / 2), read_file(folder / "plain").substr(0, 900)}) {
    options.wikidata_dump = folder.with("cut", content);
    EXPECT_NE(error_from([&] { build(); }), "no error");
    EXPECT_FALSE(std::filesystem::exists(options.output));
  }
}

TEST_F(KbBuild, ResumesADumpAfterTheLinesThatItHas) {
  std::string dump = "[\n";
  for (int i = 1; i <= 20'001; ++i)
    dump += i % 10'000 == 1
                ? entity_line(std::format("Q{}", i), "Lieu", {{"P625", earth_point(45, 5)}})
                : "{},\n";
  options.wikidata_dump = folder.with("dump", dump + " \n");
  const auto date = std::filesystem::last_write_time(options.wikidata_dump);
  EXPECT_THAT(error_from([&] { build(); }), HasSubstr("cut short"));
  // The same size and date, with an end, and without its first place.
  std::ignore = folder.with("dump", dump.replace(dump.find("P625"), 4, "P000") + "]\n");
  std::filesystem::last_write_time(options.wikidata_dump, date);
  EXPECT_EQ(build().size(), 3);
}

TEST_F(KbBuild, PagesThroughThrottlingAndBrokenReplies) {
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
  options.service = {service.url(), 2,
                     [&](std::chrono::seconds time) { waits_s.push_back(time.count()); }};
  options.countries = {"FR"};
  options.kinds = {"river", "commune"};
  auto places = build();
  EXPECT_THAT(waits_s, ElementsAre(37, 4));
  EXPECT_EQ(places.size(), 3);
  EXPECT_EQ(places["Q3"].name, "Roya");
  EXPECT_EQ(
      kb::format_place(places["Q8848"]),
      R"({"id":"Q8848","name":"Valence","lat":44.93,"lon":4.89,"aliases":["Valença"],"kind":"commune",)"
      R"("description":"Valence est une commune française, département Drôme.","parent":"Q2",)"
      R"("country":"FR","department":"26","insee":"26362","population":64000,"radius_km":3.5})");
}

TEST_F(KbBuild, DefaultNeedsItsCommunesButNotItsDamsAndResumes) {
  std::atomic<bool> has_communes = false;
  std::atomic<int> river_queries = 0;
  const MockHttp service([&](const httplib::Request& request, httplib::Response& response) {
    answer_query(request, response);
    const auto asks = [&](const char* id) { return request.get_param_value("query").contains(id); };
    if (asks("Q4022")) ++river_queries;
    if (asks("Q12323") || (asks("P374") && !has_communes)) response.status = 500;
  });
  options.service.url = service.url();
  const auto build_default = [&] {
    ingest::build_default_gazetteer(options.service, options.output);
  };
  EXPECT_THAT(error_from(build_default), HasSubstr("no commune: it answered with status 500"));
  EXPECT_FALSE(std::filesystem::exists(options.output));
  has_communes = true;
  build_default();
  auto places = written();
  EXPECT_EQ(river_queries, 1);
  EXPECT_EQ(places["Q8"].description, "gare de Valence-Ville est une gare de Valence.");
  EXPECT_EQ(places["Q2"].parent_id + places["Q1"].parent_id, "Q1Q142");
  EXPECT_EQ(places["Q7"].longitude, -125);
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

}  // namespace
}  // namespace zouave::testing
