#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <map>

#include "archive_reader.h"
#include "corpus_readers.h"
#include "zouave/base/error.h"
#include "zouave/text/words.h"

namespace zouave::ingest {
namespace {

namespace fs = std::filesystem;

// Throws Error if an annotation's offsets do not give its text.
Document annotate(std::u32string text, const std::string& annotations) {
  static const RE2 kSpan(R"((T\S+)\t(\S+) (\d+)(?: \d+;\d+)* (\d+)\t(.*))");
  static const RE2 kLink(R"((?i)N\S+\t\S+ (T\S+) wikidata:(Q\d+).*)");
  Document document{.text = std::move(text)};
  std::map<std::string, Annotation> by_id;
  std::map<std::string, std::string> links;
  for (const std::string_view line : absl::StrSplit(annotations, absl::ByAnyChar("\r\n"))) {
    std::string id;
    std::string words;
    Annotation found;
    if (RE2::FullMatch(line, kLink, &id, &words)) links[id] = words;
    if (!line.starts_with('T')) continue;
    auto& [begin, end] = found.span;
    if (!RE2::FullMatch(line, kSpan, &id, &found.label, &begin, &end, &words) || begin >= end ||
        end > document.text.size())
      throw Error("\"{:.60}\" is not a span of the text", line);
    const bool has_gaps = line.find(';') < line.rfind('\t');
    if (!has_gaps && text::name_key(text::encode(document.text.substr(begin, end - begin))) !=
                         text::name_key(words))
      throw Error("the offsets of {} do not give \"{:.60}\"", id, words);
    by_id[id] = found;
  }
  for (auto& [id, annotation] : by_id) {
    if (links.contains(id)) annotation.entity = links[id];
    document.annotations.push_back(annotation);
  }
  return document;
}

std::string without_mark(const std::string& content) {
  return content.substr(content.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// Offsets often date from before a program gave the text a byte-order mark or Windows line ends.
Document read_pair(const std::string& text, const std::string& annotations) try {
  return annotate(text::decode(text), without_mark(annotations));
} catch (const Error&) {
  std::u32string plain = text::decode(without_mark(text));
  std::erase(plain, U'\r');
  return annotate(std::move(plain), without_mark(annotations));
}

}  // namespace

void read_brat(const fs::path& path, const DocumentSink& sink) {
  std::map<fs::path, std::string> waiting;
  const auto visit = [&](Member& member) {
    fs::path text = member.name;
    if (text.extension() != ".txt" && text.extension() != ".ann") return;
    waiting[text] = member.content();
    const fs::path annotations = fs::path(text).replace_extension(".ann");
    if (!waiting.contains(text.replace_extension(".txt")) || !waiting.contains(annotations)) return;
    std::optional<Document> document;
    try {
      document = read_pair(waiting[text], waiting[annotations]);
      document->id = text.stem();
    } catch (const Error& fault) {
      sink.report(annotations, fault.what());
    }
    if (document) sink.add(std::move(*document));
    waiting.erase(text);
    waiting.erase(annotations);
  };
  if (path.extension() == ".txt" || path.extension() == ".ann") {
    for (const char* extension : {".txt", ".ann"})
      for_each_member(fs::path(path).replace_extension(extension), visit);
  } else {
    for_each_member(path, visit);
  }
  for (const auto& [file, content] : waiting) {
    if (file.extension() == ".ann") sink.report(file, "it has no .txt file");
  }
}

}  // namespace zouave::ingest
