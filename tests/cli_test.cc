#include <nlohmann/json.hpp>

#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/base/files.h"
#include "zouave/base/resources.h"

namespace zouave::testing {
namespace {

Outcome run(const Arguments& arguments) {
  return Process(zouave_command(arguments, small_engine_flags())).wait();
}

std::vector<nlohmann::json> json_lines(const std::string& text) {
  std::vector<nlohmann::json> values;
  for (const std::string& line : split(text, '\n')) {
    if (!line.empty()) values.push_back(nlohmann::json::parse(line));
  }
  return values;
}

TEST(Locate, ReportsBadRecordsInPlaceAndGoesOn) {
  const TemporaryFolder folder;
  const std::string file =
      folder.with("posts",
                  "{\"id\":1194567890123456789,\"text\":\"Orage à "
                  "Lyon\"}\n{\"text\":\n\n{\"id\":\"x\"}\n{\"text\":\"bonjour\"}\n");
  const Outcome outcome = run({"locate", file});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("posts:2: not a JSON object"));
  const auto results = json_lines(outcome.out);
  ASSERT_EQ(results.size(), 4);
  EXPECT_EQ(results[0]["id"], "1194567890123456789");
  EXPECT_EQ(results[0]["mentions"][0]["start"], 0);
  EXPECT_EQ(results[0]["mentions"][1]["place"]["wikidata_id"], "Q456");
  EXPECT_EQ(results[2]["error"], "the record has no \"text\" string");
  EXPECT_EQ(results[3], nlohmann::json::parse(R"({"id": "5", "mentions": []})"));

  const RunningServer server(small_engine_flags());
  EXPECT_EQ(run({"locate", file, "--server", server.address}).out, outcome.out);
}

TEST(Locate, AnswersAPipeBeforeItEnds) {
  Process process(zouave_command({"locate", "-"}, small_engine_flags()));
  process.write("[Direct] Orage à Lyon\n");
  EXPECT_THAT(process.wait_for_line("mentions"), HasSubstr("Q456"));
  EXPECT_EQ(process.wait().status, 0);
}

TEST(Locate, ReadsGzipAndNoticesWhenItIsCutShort) {
  const TemporaryFolder folder;
  const std::string gzipped =
      Process({"gzip", "-c", folder.with("posts", "Orage à Lyon\r\nOrage à Brest")}).wait().out;
  EXPECT_EQ(json_lines(run({"locate", folder.with("twice.gz", gzipped + gzipped)}).out).size(), 3);
  const Outcome cut = run({"locate", folder.with("cut.gz", gzipped.substr(0, gzipped.size() - 9))});
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.err, HasSubstr("cut short"));
}

TEST(Locate, NamesAMissingFile) {
  EXPECT_THAT(run({"locate", TemporaryFolder() / "missing"}).err, HasSubstr("No such file"));
}

TEST(Locate, TakesAFeedAndAFocus) {
  const TemporaryFolder folder;
  const std::string posts = folder.with(
      "posts", "Cyclone à La Réunion\nLa Réunion en alerte rouge\nSaint-Denis est sous l'eau");
  EXPECT_THAT(run({"locate", posts, "--feed", "f"}).out, HasSubstr("saint-denis-974"));
  EXPECT_THAT(run({"locate", posts, "--focus", "43.3,2.2,30", "--focus-only"}).out,
              AllOf(HasSubstr("saint-denis-11"), ::testing::Not(HasSubstr("reunion"))));
}

TEST(Locate, WritesEachFormatAndKeepsTextAsText) {
  const TemporaryFolder folder;
  const std::string file = folder.with("posts", R"({"id":"=1+\"\u001b","text":"Orage à Lyon"})");
  const auto feature =
      nlohmann::json::parse(run({"locate", file, "--format", "geojson"}).out)["features"][0];
  EXPECT_EQ(feature["geometry"]["coordinates"], nlohmann::json({4.84, 45.76}));
  EXPECT_THAT(run({"locate", file, "--format", "CSV"}).out,
              HasSubstr("\"'=1+\"\"\x1b\",\"Lyon\",8,12,GEOLOC,\"Q456\",\"Q456\",\"Lyon\","
                        "\"commune\",45.76,4.84,"));
  const std::string table = run({"locate", file, "--format", "table"}).out;
  EXPECT_THAT(table, HasSubstr("Lyon (France)  45.7600, 4.8400  Q456"));
  EXPECT_THAT(table, ::testing::Not(HasSubstr("\x1b")));
}

TEST(Locate, FailsClearlyWithoutItsModelDeviceOrServer) {
  const TemporaryFolder folder;
  EXPECT_THAT(run({"locate", "--text", "Lyon", "--model", folder / ""}).err,
              HasSubstr("manifest.json"));
  EXPECT_THAT(
      run({"locate", "--text", "Lyon", "--server", "unix:" + (folder / "socket").string()}).err,
      HasSubstr("failed"));
  const Outcome no_gpu = Process({"env", "CUDA_VISIBLE_DEVICES=", "ZOUAVE_DEVICE=cuda",
                                  zouave_command({})[0], "locate", "--text", "Lyon"})
                             .wait();
  EXPECT_THAT(no_gpu.err, HasSubstr("needs an NVIDIA GPU"));
}

TEST(Program, LoadsNoLibraryFromTheWorkingFolder) {
  const TemporaryFolder folder;
  std::ignore = folder.with("libz.so.1", "not a library");
  const Outcome outcome =
      Process({"env", "-C", folder / "", zouave_command({})[0], "--version"}).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Program, HasFastKernelsOnThisCpuAndOnPlainAvx2) {
  for (const std::string limit : {"DEFAULT", "AVX2"}) {
    Arguments command = zouave_command({"locate", "--text", "Orage à Lyon"}, small_engine_flags());
    command.insert(command.begin(), {"env", "ONEDNN_VERBOSE=1", "ONEDNN_MAX_CPU_ISA=" + limit});
    const std::string log = Process(command).wait().out;
    EXPECT_THAT(log, HasSubstr("src:u8")) << limit;
    EXPECT_THAT(
        log, ::testing::Not(::testing::ContainsRegex("(matmul|convolution),(gemm|ref)[^\n]*3072")))
        << limit;
  }
}

TEST(Locate, ReportsABadGazetteerLineAndUsesTheRest) {
  const TemporaryFolder folder;
  const std::string extra = folder.with("extra",
                                        "{\"id\":\"x\"}\n{\"id\":\"ales\",\"name\":\"Alès\","
                                        "\"kind\":\"commune\",\"lat\":44.1,\"lon\":4.1}");
  const Outcome outcome = run({"locate", "--text", "Orage sur Alès", "--gazetteer", extra});
  EXPECT_THAT(outcome.err, HasSubstr("extra:1: \"name\" is missing"));
  EXPECT_EQ(json_lines(outcome.out).at(0)["mentions"][1]["place"]["id"], "ales");
}

TEST(Eval, CountsRightWrongAndMissedPlaces) {
  const TemporaryFolder folder;
  const auto post = [](const std::string& entity) {
    return std::format(
               R"({{"text":"Orage à Lyon","mentions":[{{"start":8,"end":12,"label":"GEOLOC"{}}}]}})",
               entity) +
           "\n";
  };
  const std::string file =
      folder.with("posts", post(R"(,"entity":"Q456")") + post(R"(,"entity":"brest")") +
                               post(R"(,"entity":null)") + post(""));
  const Outcome outcome = run({"eval", file, "--errors"});
  const auto figures = json_lines(outcome.out).at(0);
  EXPECT_EQ(figures["place_precision"], 0.3333);
  EXPECT_EQ(figures["place_recall"], 0.5);
  EXPECT_EQ(figures["ner_f1"], 0.6667);
  EXPECT_THAT(outcome.err, HasSubstr("missed Lyon brest << Orage à Lyon"));
}

// The floors are a little under the figures of docs/accuracy.md.
TEST(Eval, KeepsItsAccuracyAndAgreesWithTheReferenceScorer) {
  const auto shared = project_file("../shared");
  if (!std::filesystem::exists(shared / "score.py"))
    GTEST_SKIP() << "the evaluation data is not in ../shared";
  const TemporaryFolder folder;
  const std::string posts = shared / "data/dev.jsonl";
  const Arguments flags{posts,     "--gazetteer", shared / "data/gazetteer.jsonl.gz",
                        "--cache", test_cache(),  "--device",
                        "cpu"};
  const auto ours = json_lines(Process(zouave_command({"eval"}, flags)).wait().out).at(0);
  const std::string located = folder.with(
      "located", Process(zouave_command({"locate", "--candidates", "10"}, flags)).wait().out);
  const auto theirs =
      json_lines(Process({"python3", shared / "score.py", posts, located}).wait().out).at(0);
  for (const auto& [name, value] : theirs.items())
    EXPECT_NEAR(ours.at(name).get<double>(), value.get<double>(), 2e-4) << name;
  EXPECT_GE(ours["place_f1"], 0.96);
  EXPECT_GE(ours["ner_f1"], 0.89);
}

TEST(Locate, AnswersTheSameWhenOpenMpIsToldToGiveFewerThreads) {
  const auto answer_with = [](const char* setting) {
    Arguments command = zouave_command({"locate", "--text", "Séisme à Lyon", "--threads", "2"},
                                       small_engine_flags());
    command.insert(command.begin(), {"env", setting});
    return Process(command).wait().out;
  };
  const std::string usual = answer_with("OMP_DYNAMIC=false");
  EXPECT_THAT(usual, HasSubstr("Q456"));
  for (const char* setting : {"OMP_DYNAMIC=true", "OMP_THREAD_LIMIT=1", "OMP_MAX_ACTIVE_LEVELS=0"})
    EXPECT_EQ(answer_with(setting), usual) << setting;
}

}  // namespace
}  // namespace zouave::testing
