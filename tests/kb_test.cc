#include <ATen/ATen.h>

#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/base/files.h"
#include "zouave/nn/weights.h"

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
  const auto gazetteer = kb::Catalog::load(files, folder / "cache").gazetteer;
  ASSERT_EQ(gazetteer.size(), 2);
  EXPECT_EQ(gazetteer[0].name, "Une");
  EXPECT_EQ(gazetteer[0].latitude, 5);
  EXPECT_THAT(gazetteer.ancestors(0), ElementsAre(1));
}

TEST(Gazetteer, SurvivesACycleOfParents) {
  const kb::Gazetteer gazetteer(
      {{.id = "a", .parent_id = "b"}, {.id = "b", .parent_id = "a"}, {.id = "c"}});
  EXPECT_THAT(gazetteer.ancestors(0), ElementsAre(1));
  EXPECT_FALSE(gazetteer.contains(2, 0));
}

TEST(Place, HasAWikidataIdOnlyIfItsIdIsOne) {
  EXPECT_EQ(kb::wikidata_id("Q456"), "Q456");
  EXPECT_EQ(kb::wikidata_id("insee:69123"), "");
  EXPECT_EQ(kb::wikidata_id("Quai"), "");
}

class NameIndexTest : public ::testing::Test {
 protected:
  [[nodiscard]] std::pair<std::string, Form> first(std::span<const kb::NameMatch> matches) const {
    return matches.empty()
               ? std::pair<std::string, Form>()
               : std::pair(std::string(gazetteer[matches[0].place].id), matches[0].form);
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

TEST(VectorIndex, FindsEachOfManyVectorsInItsClusters) {
  constexpr size_t kWidth = 32;
  const TemporaryFolder folder;
  at::manual_seed(1);
  const at::Tensor rows = at::randn({12'000, kWidth});
  const std::vector<float> vectors = nn::values_of(rows / rows.norm(2, 1, true));
  const auto index =
      kb::VectorIndex::create(folder / "index", vectors, std::vector<uint64_t>(12'000), 2);
  const auto found = index.search(std::span(vectors).first(100 * kWidth), 10);
  for (size_t place = 0; place < 100; ++place) {
    ASSERT_EQ(found[place].size(), 10);
    EXPECT_EQ(found[place][0].place, place);
    EXPECT_NEAR(found[place][0].similarity, 1, 1e-5);
  }
}

TEST(ArrayFile, DistrustsDamageAndKeepsOnlyRecentFiles) {
  const TemporaryFolder folder;
  const std::vector<int32_t> values{1, 2, 3};
  for (int i = 0; i < 12; ++i)
    EXPECT_THAT(
        ArrayFile::create(folder / std::to_string(i), {{}, std::as_bytes(std::span(values))})
            ->array<int32_t>(1),
        ElementsAre(1, 2, 3));
  const auto files = ArrayFile::list(folder / "");
  ASSERT_EQ(files.size(), 8);
  std::string bytes = read_file(files[0]);
  EXPECT_FALSE(ArrayFile::open(folder.with("cut", bytes.substr(0, bytes.size() - 64))));
  bytes.back() ^= 1;
  EXPECT_FALSE(ArrayFile::open(folder.with("changed", bytes)));
}

}  // namespace
}  // namespace zouave::testing
