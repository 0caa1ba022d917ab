// Corpora with a token on each line: CoNLL, and HIPE's extension of it.
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>

#include "corpus_readers.h"
#include "zouave/base/error.h"
#include "zouave/kb/place.h"

namespace zouave::ingest {
namespace {

bool is_tag(std::string_view tag) {
  return tag == "O" || tag == "_" ||
         (tag.size() > 2 && tag[1] == '-' && std::string_view("BIESLU").contains(tag[0]));
}

// Rebuilds a text from tokens tagged in BIO, IOB1, BIOES or BILOU.
class Sentences {
 public:
  Sentences(const LineReader& lines, const DocumentSink& sink) : lines_(lines), sink_(sink) {}

  /// The annotation that the token begins, if it does.
  Annotation* add(const LineReader::Line& line, std::string_view token, std::string_view tag,
                  bool space_before) {
    try {
      if (!is_tag(tag)) throw Error("\"{:.40}\" is not a tag such as B-LOC or O", tag);
      const std::u32string characters = text::decode(token);
      if (space_before && !document_.text.empty()) document_.text += ' ';
      const text::Span span{document_.text.size(), document_.text.size() + characters.size()};
      document_.text += characters;
      const std::string label(tag.substr(std::min<size_t>(2, tag.size())));
      const bool continues = label == open_label_ && tag.find_first_of("IEL") == 0;
      open_label_ = tag.find_first_of("BI") == 0 ? label : "";
      if (continues) document_.annotations.back().span.end = span.end;
      return continues || label.empty() ? nullptr
                                        : &document_.annotations.emplace_back(span, label);
    } catch (const Error& fault) {
      sink_.report(lines_.where(line), fault.what());
      is_spoilt_ = true;
      return nullptr;
    }
  }

  void finish(std::string next_id = "") {
    if (document_.id.empty())
      document_.id = std::format("{}:{}", std::filesystem::path(lines_.name()).filename().string(),
                                 count_ + 1);
    if (!is_spoilt_ && !document_.text.empty()) {
      sink_.add(std::move(document_));
      ++count_;
    }
    document_ = {.id = std::move(next_id)};
    open_label_.clear();
    is_spoilt_ = false;
  }

 private:
  const LineReader& lines_;
  const DocumentSink& sink_;
  Document document_;
  std::string open_label_;
  bool is_spoilt_ = false;
  size_t count_ = 0;
};

bool joins(std::string_view before, std::string_view token) {
  const auto is_apostrophe = [](std::string_view text) { return text == "'" || text == "’"; };
  return before.ends_with('\'') || before.ends_with("’") || before == "(" || is_apostrophe(token) ||
         token == "," || token == "." || token == ")" || token == "..." || token == "…";
}

}  // namespace

void read_conll(LineReader& lines, const DocumentSink& sink) {
  Sentences sentences(lines, sink);
  std::string before;
  while (const auto line = lines.next_even_if_blank()) {
    const std::vector<std::string> cells =
        absl::StrSplit(line->text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (cells.empty() || cells[0] == "-DOCSTART-") {
      sentences.finish();
    } else if (!cells[0].starts_with('#') || is_tag(cells.back())) {
      sentences.add(*line, cells[0], cells.back(), !joins(before, cells[0]));
      before = cells[0];
    }
  }
  sentences.finish();
}

void read_hipe(LineReader& lines, const DocumentSink& sink) {
  Sentences sentences(lines, sink);
  std::vector<std::string> header;
  bool space_before = false;
  while (const auto line = lines.next()) {
    const std::vector<std::string> cells = absl::StrSplit(line->text, '\t');
    if (cells[0] == "TOKEN" && cells.size() > 1 && cells[1] == "NE-COARSE-LIT") header = cells;
    if (header.empty())
      throw Error("{}: a HIPE file begins with TOKEN and NE-COARSE-LIT", lines.where(*line));
    if (cells == header || (cells[0].starts_with("# ") || cells.size() == 1)) {
      if (const size_t at = cells[0].find("document_id = "); at != std::string::npos)
        sentences.finish(cells[0].substr(cells[0].find('=', at) + 2));
      continue;
    }
    const auto cell = [&](std::string_view column) {
      const auto position = static_cast<size_t>(std::ranges::find(header, column) - header.begin());
      return position < cells.size() ? cells[position] : "";
    };
    // "¬" is the hyphen of a word that a line break has cut.
    if (cells[0] == "¬") {
      space_before = false;
      continue;
    }
    if (Annotation* begun = sentences.add(*line, cells[0], cells[1], space_before)) {
      if (const std::string fine = cell("NE-FINE-LIT"); fine.starts_with("B-loc."))
        begun->label = fine.substr(2);
      if (const std::string link = cell("NEL-LIT"); link == "NIL" || !kb::wikidata_id(link).empty())
        begun->entity = kb::wikidata_id(link);
    }
    space_before = !cell("MISC").contains("NoSpaceAfter");
  }
  sentences.finish();
}

}  // namespace zouave::ingest
