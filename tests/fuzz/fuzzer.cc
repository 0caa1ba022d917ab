// libFuzzer's entry point for the reader that $ZOUAVE_READER names. A reader may throw Error; any
// other exception, a sanitizer's report or a broken promise is a finding.
#include <spdlog/spdlog.h>

#include <fstream>
#include <map>

#include "support/mock_http.h"
#include "support/process.h"
#include "zouave/base/environment.h"
#include "zouave/base/error.h"
#include "zouave/base/files.h"
#include "zouave/ingest/corpus_import.h"
#include "zouave/ingest/gazetteer_build.h"
#include "zouave/io/networks.h"
#include "zouave/io/post_reader.h"
#include "zouave/io/times.h"
#include "zouave/kb/catalog.h"
#include "zouave/kb/place_files.h"
#include "zouave/nn/encoder.h"
#include "zouave/text/tokenizer.h"
#include "zouave/train/base_model.h"
#include "zouave/train/corpus.h"

namespace zouave::testing {
namespace {

namespace fs = std::filesystem;
using ingest::CorpusFormat;

fs::path scratch(const std::string& name) {
  static const TemporaryFolder kFolder;
  fs::create_directories((kFolder / name).parent_path());
  return kFolder / name;
}

fs::path saved(const std::string& name, std::string_view bytes) {
  fs::path path = scratch(name);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void allowing_errors(const std::function<void()>& read) try { read(); } catch (const Error&) {
  return;
}

void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void read_posts(std::string_view bytes) {
  allowing_errors([&] { io::request_in(bytes); });
  io::PostReader reader(saved(bytes.size() % 2 == 0 ? "posts" : "posts.csv", bytes));
  while (const auto record = reader.next())
    allowing_errors([&] { io::parse_time(record->post.created_at()); });
}

void read_text(std::string_view bytes) {
  static const text::Tokenizer kTokenizer(read_file(ZOUAVE_MODEL "/sentencepiece.model"), {});
  const std::u32string post = text::decode(bytes);
  const text::Passage passage = kTokenizer.read(post);
  text::Span last;
  for (const text::Token& token : passage.tokens) {
    expect(last.begin <= token.span.begin && last.end <= token.span.end &&
               token.span.begin <= token.span.end && token.span.end <= post.size(),
           "tokens lie in the post, in order");
    last = token.span;
  }
  for (const text::Word& word : passage.words)
    expect(word.span.end <= post.size(), "words lie in the post");
}

void read_places(std::string_view bytes) {
  const kb::Gazetteer gazetteer(kb::read_places(std::vector{saved("places", bytes)}).places);
  const kb::Catalog catalog(gazetteer);
  for (kb::PlaceIndex place = 0; place < gazetteer.size(); ++place) {
    expect(std::abs(gazetteer[place].latitude) <= 90 && std::abs(gazetteer[place].longitude) <= 180,
           "a place is on the globe");
    expect(gazetteer.ancestors(place).size() < gazetteer.size(), "no place is its own ancestor");
  }
}

void import(ingest::ImportOptions options) {
  options.output = scratch("imported.jsonl");
  options.work_folder = scratch("work");
  ingest::import_corpus(options);
  try {
    train::read_labelled_posts({options.output});
  } catch (const Error& fault) {
    throw std::logic_error(std::format("training cannot read what was imported: {}", fault.what()));
  }
}

void read_conll(std::string_view bytes) {
  import({CorpusFormat::kConll, {saved("corpus", bytes)}});
}

void read_hipe(std::string_view bytes) { import({CorpusFormat::kHipe, {saved("corpus", bytes)}}); }

void read_label_studio(std::string_view bytes) {
  import({CorpusFormat::kLabelStudio, {saved("corpus", bytes)}});
}

// A form feed parts the text from its annotations.
void read_brat(std::string_view bytes) {
  const size_t cut = std::min(bytes.find('\f'), bytes.size());
  saved("brat/a.txt", bytes.substr(0, cut));
  import(
      {CorpusFormat::kBrat, {saved("brat/a.ann", bytes.substr(std::min(cut + 1, bytes.size())))}});
}

void read_labelled(std::string_view bytes) { train::read_labelled_posts({saved("posts", bytes)}); }

void build(ingest::BuildOptions options) {
  options.output = scratch("gazetteer");
  fs::remove(scratch("gazetteer.work"));
  ingest::build_gazetteer(options);
  kb::read_places({&options.output, 1});
}

void read_wikidata(std::string_view bytes) { build({.wikidata_dump = saved("dump", bytes)}); }

// A dump's reader passes over the lines of the other, so one file holds the pages and their items.
void read_wikipedia(std::string_view bytes) {
  const fs::path dump = saved("dump", bytes);
  allowing_errors([&] { build({.wikidata_dump = dump, .wikipedia_dump = dump}); });
  fs::remove_all(scratch("work"));
  import({CorpusFormat::kWikipedia, {dump}, dump});
}

void read_query_reply(std::string_view bytes) {
  static const fs::path kReply = scratch("reply");
  static const MockHttp kService([](const httplib::Request&, httplib::Response& response) {
    response.set_content(read_file(kReply), "application/sparql-results+json");
  });
  saved("reply", bytes);
  build({.service = {.url = kService.url(), .wait = [](auto) { throw Error("it is cut short"); }},
         .countries = {"BE"},
         .kinds = {"country"}});
}

void read_manifest(std::string_view bytes) {
  static const auto kModel = train::BaseModel::load(ZOUAVE_TINY_MODEL, {}, 2);
  saved("model/sentencepiece.model", kModel.tokenizer);
  saved("model/encoder.safetensors", "");
  const auto bundle = link::Bundle::load(saved("model/manifest.json", bytes).parent_path());
  const text::Tokenizer tokenizer(kModel.tokenizer, bundle.vocabulary);
  for (const int32_t id : tokenizer.ids("Crue à Alès ☔"))
    expect(id >= 0 && id < tokenizer.size(), "a token has a row");
  const nn::Batch batch{{5, 6}, {0, 0}, {0, 1}, {0, 2}, {0}};
  expect(nn::Encoder(kModel.weights, bundle.config, {}).forward(batch).size(0) == 1,
         "a model that loads runs");
}

void read_weights(std::string_view bytes) { nn::read_safetensors(bytes); }

}  // namespace
}  // namespace zouave::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace zouave::testing;
  static const auto kRead = std::map<std::string, void (*)(std::string_view)>{
      {"posts", read_posts},
      {"text", read_text},
      {"places", read_places},
      {"conll", read_conll},
      {"hipe", read_hipe},
      {"label-studio", read_label_studio},
      {"brat", read_brat},
      {"labelled", read_labelled},
      {"wikidata", read_wikidata},
      {"wikipedia", read_wikipedia},
      {"query-reply", read_query_reply},
      {"manifest", read_manifest},
      {"weights", read_weights}}.at(zouave::environment_value("ZOUAVE_READER").value_or("posts"));
  spdlog::set_level(spdlog::level::off);
  allowing_errors([&] { kRead({data, size}); });
  return 0;
}
