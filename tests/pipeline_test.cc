#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/base/files.h"
#include "zouave/io/messages.h"
#include "zouave/link/hazards.h"
#include "zouave/train/random.h"

namespace zouave::testing {
namespace {

link::Reading locate(std::string_view text, link::QueryOptions options = {}) {
  return small_pipeline().locate(std::vector<link::Query>{{text, options}})[0];
}

std::vector<std::string> pins(std::string_view text, link::QueryOptions options = {}) {
  std::vector<std::string> ids;
  for (const link::Mention& mention : locate(text, options).mentions) {
    if (mention.place) ids.emplace_back(small_pipeline().gazetteer()[*mention.place].id);
  }
  return ids;
}

TEST(Linking, ReadsNamesAsPeopleTypeThem) {
  EXPECT_THAT(pins("ca a bien secoué a montelimar"), ElementsAre("montelimar"));
  EXPECT_THAT(pins("ENORME ORAGE SUR ST ETIENNE"), ElementsAre("saint-etienne"));
  EXPECT_THAT(pins("Gros coup de vent au Havre"), ElementsAre("le-havre"));
  EXPECT_THAT(pins("Les habitants du Teil dorment dehors"), ElementsAre("le-teil"));
  EXPECT_THAT(pins("Les rues de Carcassone sont inondées"), ElementsAre("carcassonne"));
  EXPECT_THAT(pins("il grêle sur stras"), ElementsAre("strasbourg"));
  EXPECT_THAT(pins("Le feu approche de La Teste"), ElementsAre("la-teste"));
  EXPECT_THAT(pins("Il neige fort à Clermont"), ElementsAre("clermont-ferrand"));
  EXPECT_THAT(pins("Les écoles ferment dans le 06"), ElementsAre("alpes-maritimes"));
  EXPECT_THAT(pins("Courage à tous #InondationsCarcassonne"), ElementsAre("carcassonne"));
}

TEST(Linking, SettlesNamesakesByTheRestOfThePost) {
  EXPECT_THAT(pins("Secousse sentie de Valence à Montélimar"), ElementsAre("Q8848", "montelimar"));
  EXPECT_THAT(pins("Inondations à Valence, en Espagne"), ElementsAre("valencia", "spain"));
  EXPECT_THAT(pins("Toitures arrachées à Valence (Charente)"),
              ElementsAre("valence-16", "charente"));
  EXPECT_THAT(pins("La Réunion : le cyclone frappe Saint-Denis"),
              ElementsAre("reunion", "saint-denis-974"));
  EXPECT_THAT(pins("Caves inondées à Saint-Denis (93)"), ElementsAre("saint-denis-93"));
  EXPECT_THAT(pins("Route coupée à Saint-Denis (11)"), ElementsAre("saint-denis-11"));
  EXPECT_THAT(pins("L'Aude est sortie de son lit"), ElementsAre("aude-river"));
  EXPECT_THAT(pins("Vigilance rouge dans l'Aude"), ElementsAre("aude"));
}

TEST(Linking, IgnoresWordsThatOnlyLookLikePlaces) {
  EXPECT_THAT(pins("J'ai eu la peur de ma vie, ça n'a pas de sens"), IsEmpty());
  EXPECT_THAT(pins("Vigilance orange pour demain"), IsEmpty());
  EXPECT_THAT(pins("Un arbre est tombé rue de Lyon à Brest"), ElementsAre("brest"));
  EXPECT_THAT(pins("Regardez https://example.org/Lyon/Brest"), IsEmpty());
}

TEST(Linking, GivesNoPlaceForOneThatTheGazetteerLacks) {
  const link::Reading reading = locate("Gros dégâts à Montargis ce matin");
  ASSERT_EQ(reading.mentions.size(), 2);
  EXPECT_EQ(reading.mentions[1].text, "Montargis");
  EXPECT_EQ(reading.mentions[1].label, link::Label::kGeoloc);
  EXPECT_FALSE(reading.mentions[1].place);
}

TEST(Linking, LinksANewPlaceThatHasOnlyANameAndAPoint) {
  const link::Pipeline pipeline(
      link::Bundle::load(shipped_model()),
      kb::Catalog(kb::Gazetteer(
          {{.id = "gym", .name = "gymnase Perce-Neige"}, {.id = "town", .name = "Trifouilly"}})),
      {.cache = test_cache()});
  const auto reading = pipeline.locate(std::vector<link::Query>{
      {"Les sinistrés de Trifouilly sont accueillis au gymnase Perce-Neige", {}}})[0];
  ASSERT_EQ(reading.mentions.size(), 3);
  EXPECT_EQ(reading.mentions[1].place, 1);
  EXPECT_EQ(reading.mentions[2].place, 0);
}

TEST(Pipeline, HasTheDefaultsOfTheApi) {
  EXPECT_EQ(link::QueryOptions().min_confidence, v1::LocateRequest().min_confidence());
  EXPECT_EQ(link::QueryOptions().rerank, io::options_of({}).rerank);
}

TEST(Pipeline, ObeysItsOptions) {
  const std::string post = "Orage sur Saint-Denis";
  const auto best = [&](link::QueryOptions options) {
    return locate(post, options).mentions.at(1).candidates.at(0);
  };
  EXPECT_THAT(pins(post, {.min_confidence = 0}), ::testing::SizeIs(1));
  EXPECT_THAT(pins(post, {.min_confidence = 0.95F}), IsEmpty());
  EXPECT_TRUE(best({.rerank = link::Rerank::kAlways}).pair_score);
  EXPECT_FALSE(best({.rerank = link::Rerank::kNever}).pair_score);
  EXPECT_FALSE(best({.name_lookup = false}).name);
  EXPECT_THAT(pins("Séisme à Montélimar", {.name_lookup = false}), ElementsAre("montelimar"));
}

TEST(Pipeline, ReadsTheLongestPostToItsEnd) {
  const std::string sentence = "Le séisme a été ressenti à Montélimar. ";
  std::string post;
  while (post.size() + sentence.size() <= link::kMaxPostBytes) post += sentence;
  EXPECT_EQ(pins(post), std::vector<std::string>(post.size() / sentence.size(), "montelimar"));
}

TEST(Pipeline, KeepsOffsetsAndAnswersWhateverTheBatch) {
  const std::vector<std::string> pieces{
      "Lyon",    " à Valence", "🌊", " #CrueAude", "&amp;", " https://t.co/x ",
      "e\u0301", "\u200D",     "\n", " séisme ",   "ﬁ",     "中文",
      "’",       " ",          "@",  " au Teil",   "½",     std::string(1, '\0'),
      "&#"};
  train::Random random(1, 0);
  std::vector<std::string> posts(150);
  std::vector<link::Query> queries;
  for (std::string& post : posts) {
    for (size_t count = 1 + random.below(random.chance(0.05) ? 200 : 12); count > 0; --count)
      post += random.pick(pieces);
    queries.push_back({post, {}});
  }
  const auto serialized = [](const link::Reading& reading) {
    return io::result_of("", reading, small_pipeline().gazetteer(), 10).SerializeAsString();
  };
  const auto together = small_pipeline().locate(queries);
  size_t mention_count = 0;
  for (size_t i = 0; i < posts.size(); ++i) {
    EXPECT_EQ(serialized(together[i]), serialized(locate(posts[i]))) << posts[i];
    size_t previous_end = 0;
    for (const link::Mention& mention : together[i].mentions) {
      EXPECT_EQ(
          text::encode(text::decode(posts[i]).substr(mention.span.begin, mention.span.size())),
          mention.text);
      EXPECT_GE(mention.span.begin, std::exchange(previous_end, mention.span.end)) << posts[i];
      ++mention_count;
    }
  }
  EXPECT_GT(mention_count, posts.size());
}

TEST(Hazards, AreNamedOnlyWhereOneFits) {
  const auto id = [](std::string_view mention) {
    return link::hazard_named(mention).value_or(link::Concept()).wikidata_id;
  };
  EXPECT_EQ(id("TREMBLEMENTS DE TERRE"), "Q7944");
  EXPECT_EQ(id("tempête Alex"), "Q81054");
  EXPECT_EQ(id("tempête tropicale"), "Q8092");
  EXPECT_EQ(id("FeuxDeForet"), "Q169950");
  EXPECT_EQ(id("incendie"), "");
  EXPECT_EQ(id("tempête solaire"), "");
}

TEST(Bundle, NamesEachKindOfDamage) {
  const TemporaryFolder folder;
  link::Bundle{
      .files = {{link::Bundle::kEncoderFile, "weights"}, {link::Bundle::kTokenizerFile, "pieces"}}}
      .save(folder / "");
  const auto fault_with = [&](const std::string& file, std::string_view content) {
    std::ignore = folder.with(file, content);
    return error_from([&] { link::Bundle::load(folder / ""); });
  };
  EXPECT_EQ(fault_with("encoder.safetensors", "weights"), "no error");
  EXPECT_THAT(fault_with("encoder.safetensors", "weigh"), HasSubstr("has 5 bytes instead of 7"));
  EXPECT_THAT(fault_with("encoder.safetensors", "WEIGHTS"), HasSubstr("checksum"));
  EXPECT_THAT(fault_with("manifest.json", R"({"format_version": 9})"), HasSubstr("has format 9"));
  EXPECT_THAT(fault_with("manifest.json", "{"), HasSubstr("damaged"));
}

}  // namespace
}  // namespace zouave::testing
