#include "corpus_readers.h"
#include "zouave/base/error.h"
#include "zouave/kb/place.h"
#include "zouave/records/json_reader.h"

namespace zouave::ingest {
namespace {

using records::elements_at;
using records::text_at;
using simdjson::dom::element;

size_t code_points_in(std::u32string_view text, size_t utf16_units) {
  size_t count = 0;
  for (size_t units = 0; units < utf16_units && count < text.size(); ++count)
    units += text[count] > 0xFFFF ? 2 : 1;
  return count;
}

// Offsets count code points, but some versions counted UTF-16 units. The span's text tells which.
text::Span span_of(element value, std::u32string_view text) {
  const double begin = records::number_at(value, "start").value_or(-1);
  const double end = records::number_at(value, "end").value_or(-1);
  if (begin >= 0 && begin < end && end <= 2 * static_cast<double>(text.size())) {
    const text::Span given{static_cast<size_t>(begin), static_cast<size_t>(end)};
    const std::string words = text::trim(text_at(value, "text"));
    for (const text::Span span :
         {given, {code_points_in(text, given.begin), code_points_in(text, given.end)}}) {
      if (span.end <= text.size() && (words.empty() || words == text::trim(text::encode(text.substr(
                                                                    span.begin, span.size())))))
        return span;
    }
  }
  throw Error("the span from {} to {} does not fit the text", begin, end);
}

// A place's id is typed in a text area of its region.
std::optional<std::string> entity_of(element region, const std::vector<element>& results) {
  for (const element result : results) {
    const auto answers = elements_at(result, "value/text");
    if (answers.empty() || text_at(result, "id") != text_at(region, "id")) continue;
    std::string id = text::trim(text_at(answers[0], ""));
    if (id == "NIL") return "";
    if (text_at(result, "from_name") == "entity" || !kb::wikidata_id(id).empty()) return id;
  }
  return std::nullopt;
}

// Nothing for a task that nobody has finished.
std::optional<Document> read_task(element task) {
  const element data = records::find(task, "data").value_or(task);
  Document document{.id = text_at(task, records::find(task, "data/id") ? "data/id" : "id"),
                    .text = text::decode(text_at(data, "text"))};
  if (document.text.empty()) throw Error("the task has no \"text\"");
  std::optional<std::vector<element>> results;
  if (records::find(task, "annotation_id")) results = elements_at(task, "label");  // JSON-MIN
  for (const element annotation : elements_at(task, "annotations")) {
    const auto cancelled = records::find(annotation, "was_cancelled");
    if (!cancelled || simdjson::minify(*cancelled) != "true")
      results = elements_at(annotation, "result");
  }
  if (!results) return std::nullopt;
  for (const element result : *results) {
    const element value = records::find(result, "value").value_or(result);
    if (const auto labels = elements_at(value, "labels"); !labels.empty())
      document.annotations.push_back(
          {span_of(value, document.text), text_at(labels[0], ""), entity_of(result, *results)});
  }
  return document;
}

}  // namespace

void read_label_studio(LineReader& lines, const DocumentSink& sink) {
  records::JsonReader reader(lines);
  while (const auto record = reader.next()) {
    std::optional<Document> document;
    try {
      if (!record->error.empty()) throw Error("{}", record->error);
      document = read_task(record->value);
    } catch (const Error& fault) {
      sink.report(record->where, fault.what());
    }
    if (document) sink.add(std::move(*document));
  }
}

}  // namespace zouave::ingest
