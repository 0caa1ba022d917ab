#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/base/files.h"

namespace zouave::testing {
namespace {

using kb::Form;

TEST(Gazetteer, ALaterFileWinsAndABadLineSpoilsNothingElse) {
  const TemporaryFolder folder;
  const std::vector<std::filesystem::path> files{
      folder.with("a",
                  "\xEF\xBB\xBF{\"id\":\"a\",\"name\":\"Un\",\"lat\":1,\"lon\":2}"
                  "\r\n\r\nnonsense\n{\"id\":\"b\",\"name\":\"Deux\",\"lat\":3,\"lon\":4}"),
      folder.with("b", R"({"id":"a","name":"Une","lat":5,"lon":6,"parent":"b"})")};
  const auto gazetteer = kb::Gazetteer::load(files);
  ASSERT_EQ(gazetteer.size(), 2);
  EXPECT_EQ(gazetteer[0].name, "Une");
  EXPECT_EQ(gazetteer[0].latitude, 5);
  EXPECT_THAT(gazetteer.ancestors(0), ElementsAre(1));
}

TEST(Gazetteer, NamesWhatIsWrongWithALine) {
  const auto fault = [](std::string_view line) {
    return error_from([&] { kb::parse_place(line); });
  };
  EXPECT_EQ(fault(R"({"id":"a","name":"Un","lon":2})"), "\"lat\" is missing");
  EXPECT_EQ(fault(R"({"id":"a","name":"Un","lat":6500000.5,"lon":2})"),
            "\"lat\" is 6500000.5, outside -90 to 90");
  EXPECT_EQ(fault(R"({"id":"a","name":"Un","lat":"44,5","lon":2})"), "\"lat\" must be a number");
  EXPECT_THAT(fault(R"({"id":"a","name":"?","lat":1,"lon":2})"), HasSubstr("\"name\""));
}

TEST(Gazetteer, RefusesAFileWithoutPlaces) {
  const TemporaryFolder folder;
  const std::vector<std::filesystem::path> files{folder.with("places.csv", "name;lat;lon\n")};
  EXPECT_THAT(error_from([&] { kb::Gazetteer::load(files); }),
              HasSubstr("places.csv:1: not a JSON object"));
}

TEST(Gazetteer, SurvivesACycleOfParents) {
  const kb::Gazetteer gazetteer(
      {{.id = "a", .parent_id = "b"}, {.id = "b", .parent_id = "a"}, {.id = "c"}});
  EXPECT_THAT(gazetteer.ancestors(0), ElementsAre(1));
  EXPECT_FALSE(gazetteer.contains(2, 0));
}

TEST(Place, HasAWikidataIdOnlyIfItsIdIsOne) {
  const std::vector<kb::Place> places{{.id = "Q456"}, {.id = "insee:69123"}, {.id = "Quai"}};
  EXPECT_EQ(kb::wikidata_id(places[0]), "Q456");
  EXPECT_EQ(kb::wikidata_id(places[1]), "");
  EXPECT_EQ(kb::wikidata_id(places[2]), "");
}

class NameIndexTest : public ::testing::Test {
 protected:
  [[nodiscard]] std::pair<std::string, Form> first(std::span<const kb::NameMatch> matches) const {
    return matches.empty() ? std::pair<std::string, Form>()
                           : std::pair(gazetteer[matches[0].place].id, matches[0].form);
  }

  kb::Gazetteer gazetteer = small_gazetteer();
  kb::NameIndex names{gazetteer};
};

TEST_F(NameIndexTest, KnowsTheShortFormsOfNames) {
  using ::testing::Pair;
  EXPECT_THAT(first(names.exact("havre")), Pair("le-havre", Form::kNoArticle));
  EXPECT_THAT(first(names.exact("leman")), Pair("leman", Form::kNoArticle));
  EXPECT_THAT(first(names.exact("lateste")), Pair("la-teste", Form::kHead));
  EXPECT_THAT(first(names.exact("stras")), Pair("strasbourg", Form::kNickname));
  EXPECT_THAT(first(names.exact("06")), Pair("alpes-maritimes", Form::kCode));
  EXPECT_THAT(first(names.approximate("montelimarrrr")), Pair("montelimar", Form::kTypo));
  EXPECT_THAT(first(names.approximate("carcasonen")), Pair("carcassonne", Form::kTypo));
  EXPECT_THAT(first(names.approximate("monteli")), Pair("montelimar", Form::kClipped));
  EXPECT_THAT(names.exact("saint"), IsEmpty());
  EXPECT_THAT(names.approximate("marseille"), IsEmpty());
}

TEST_F(NameIndexTest, ScansForTheLongestNames) {
  std::vector<text::Span> found;
  for (const auto& run : names.scan(text::split_words(U"en seine st denis l'y on lehavre")))
    found.push_back(run.words);
  EXPECT_THAT(found, ElementsAre(text::Span{1, 4}, text::Span{7, 8}));
}

TEST(VectorIndex, FindsTheNearestAndDistrustsADamagedFile) {
  const TemporaryFolder folder;
  kb::VectorIndex(std::vector<float>{1, 0, 0, 1, 0.6F, 0.8F}, 2).save(folder / "index");
  const auto index = kb::VectorIndex::load(folder / "index", 3);
  if (!index) FAIL() << "the saved index does not load";
  const auto found = index->search(std::vector<float>{0, 1}, 10);
  std::vector<kb::PlaceIndex> places;
  for (const kb::Neighbour& neighbour : found[0]) places.push_back(neighbour.place);
  EXPECT_THAT(places, ElementsAre(1, 2, 0));

  std::string bytes = read_file(folder / "index");
  bytes.back() ^= 1;
  EXPECT_FALSE(kb::VectorIndex::load(folder.with("index", bytes), 3));
}

}  // namespace
}  // namespace zouave::testing
