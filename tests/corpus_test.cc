#include "zouave/train/corpus.h"
#include "support/dumps.h"
#include "support/fixtures.h"
#include "zouave/ingest/corpus_import.h"

namespace zouave::testing {
namespace {

using ingest::CorpusFormat;

class CorpusImport : public ::testing::Test {
 protected:
  // Each post as "Séisme au [GEOLOC Teil=Q1]".
  std::vector<std::string> import(CorpusFormat format, const std::string& input) {
    options.format = format;
    options.inputs = {input};
    faults = ingest::import_corpus(options).faults;
    std::vector<std::string> shown;
    for (train::LabelledPost& post : train::read_labelled_posts({options.output})) {
      for (const train::GoldMention& mention : post.mentions | std::views::reverse) {
        post.text.insert(mention.span.end,
                         text::decode(mention.entity ? "=" + *mention.entity + "]" : "]"));
        post.text.insert(mention.span.begin,
                         text::decode(std::format("[{} ", link::name_of(mention.label))));
      }
      shown.push_back(text::encode(post.text));
    }
    return shown;
  }

  TemporaryFolder folder;
  ingest::ImportOptions options{.output = folder / "posts.jsonl", .work_folder = folder / "work"};
  size_t faults = 0;
};

TEST_F(CorpusImport, ReadsConllInEachTaggingScheme) {
  const std::string file =
      folder.with("conll",
                  "-DOCSTART- -X- O O\n\n# text = "
                  "x\nL'\tO\r\nA8\tB-transportLine\r\n,\tO\r\n#Nice\tB-geoloc\r\n\r\n"
                  "Le N I-LOC\nTeil N I-LOC\nAlès N S-LOC\nhier N B-DATE\n\nsans étiquette\n");
  EXPECT_THAT(
      import(CorpusFormat::kConll, file),
      ElementsAre("L'[TRANSPORT A8], [GEOLOC #Nice]", "[GEOLOC Le Teil] [GEOLOC Alès] hier"));
  EXPECT_EQ(faults, 1);
}

TEST_F(CorpusImport, ReadsAFileWhoseNameIsNotUtf8) {
  EXPECT_THAT(import(CorpusFormat::kConll, folder.with("Al\xE8s", "Alès B-LOC")),
              ElementsAre("[GEOLOC Alès]"));
}

TEST_F(CorpusImport, AsksWhatAnUnknownLabelMeans) {
  const std::string file = folder.with("conll", "Alès B-Bourg");
  EXPECT_THAT(error_from([&] { import(CorpusFormat::kConll, file); }),
              HasSubstr("--map Bourg=GEOLOC"));
  options.labels = {{"bourg", "geoloc"}};
  EXPECT_THAT(import(CorpusFormat::kConll, file), ElementsAre("[GEOLOC Alès]"));
}

TEST_F(CorpusImport, ReadsHipe) {
  const std::string file =
      folder.with("hipe",
                  "TOKEN\tNE-COARSE-LIT\tNE-FINE-LIT\tNEL-LIT\tMISC\n# hipe2022:document_id = a\n"
                  "Ly\tB-loc\tB-loc.adm.town\tQ456\t_\n¬\tI-loc\tI-loc.adm.town\tQ456\tEndOfLine\n"
                  "on\tI-loc\tI-loc.adm.town\tQ456\tNoSpaceAfter\n,\tO\tO\t_\t_\n#\tO\tO\t_\t_\n"
                  "\n# hipe2022:document_id = "
                  "b\nrue\tB-loc\tB-loc.oro\tNIL\t_\nNeuve\tI-loc\tI-loc.oro\tNIL\t_\n");
  EXPECT_THAT(import(CorpusFormat::kHipe, file),
              ElementsAre("[GEOLOC Lyon=Q456], #", "[TRANSPORT rue Neuve=]"));
}

TEST_F(CorpusImport, ReadsBratAndCutsLongTextsBetweenMentions) {
  const std::string filler = "Il pleut" + std::string(500, 'u') + " sur ";
  std::ignore = folder.with("brat/a.txt", "🌊\r\nMairie de Lyon");
  std::ignore = folder.with("brat/a.ann",
                            "T1\tLocation 12 16\tLyon\r\nT2\tOrganization 2 16\tMairie de "
                            "Lyon\r\n#1\tAnnotatorNotes T1\tx");
  std::ignore = folder.with("brat/b.txt", filler + "St. Malo. Fin.");
  std::ignore =
      folder.with("brat/b.ann", "T1\tLocation 513 521\tSt. Malo\nN1\tReference T1 Wikidata:Q1\tx");
  std::ignore = folder.with("brat/c.txt", "Lyon");
  std::ignore = folder.with("brat/c.ann", "T1\tLocation 0 3\tLyon");
  EXPECT_THAT(import(CorpusFormat::kBrat, folder / "brat"),
              ElementsAre("🌊\n[ORG Mairie de Lyon]", filler + "[GEOLOC St. Malo=Q1].", "Fin."));
  EXPECT_EQ(faults, 1);
}

TEST_F(CorpusImport, LabelsWikipediasLinksByTheirTargetsType) {
  options.wikidata_dump = small_wikidata_dump(folder, "gzip");
  EXPECT_THAT(
      import(CorpusFormat::kWikipedia, small_wikipedia_dump(folder)),
      ElementsAre("[GEOLOC Le Teil=Q20] (prononcé tɛj) est une ville française d'[GEOLOC "
                  "Ardèche=Q10]. Elle a 8 800 habitants.",
                  "[PERSON Jeanne Exemple] vécut le [RISKNAT choc] à [GEOLOC Lo Telh=Q20]."));
}

TEST_F(CorpusImport, ReadsLabelStudioInEitherUnitOfOffset) {
  const std::string file = folder.with("tasks", R"([
    {"data": {"text": "🌊 Lyon !"}, "annotations": [
      {"result": [{"value": {"start": 3, "end": 7, "text": "Lyon", "labels": ["GEOLOC"]}}]},
      {"was_cancelled": true, "result": []}]},
    {"data": {"text": "Pas encore vu"}, "annotations": []},
    {"text": "🌊 Lyon", "annotation_id": 3, "label": [{"start": 2, "end": 6, "text": "Lyon", "labels": ["LOC"]}]}])");
  EXPECT_THAT(import(CorpusFormat::kLabelStudio, file),
              ElementsAre("🌊 [GEOLOC Lyon] !", "🌊 [GEOLOC Lyon]"));
}

TEST_F(CorpusImport, TakesBackThePredictionsThatLocateExports) {
  auto tasks = nlohmann::json::parse(
      Process(zouave_command({"locate", "--text", "🌊 Séisme à Lyon", "--format", "label-studio"},
                             small_engine_flags()))
          .wait()
          .out);
  tasks[0]["annotations"] = tasks[0]["predictions"];
  EXPECT_THAT(import(CorpusFormat::kLabelStudio, folder.with("tasks", tasks.dump())),
              ElementsAre("🌊 [RISKNAT Séisme] à [GEOLOC Lyon=Q456]"));
}

TEST_F(CorpusImport, ReadsTheRealCorporaWithoutAFault) {
  const auto corpora = project_file("../shared/data/corpora");
  if (!std::filesystem::exists(corpora)) GTEST_SKIP() << "the corpora are not in ../shared";
  for (const auto& [format, name] : {std::pair{CorpusFormat::kHipe, "hipe"},
                                     {CorpusFormat::kBrat, "winer-2016-2017.tar.gz"},
                                     {CorpusFormat::kConll, "wikiner-fr.bio.gz"}}) {
    EXPECT_GT(import(format, corpora / name).size(), 3000) << name;
    EXPECT_EQ(faults, 0) << name;
  }
}

}  // namespace
}  // namespace zouave::testing
