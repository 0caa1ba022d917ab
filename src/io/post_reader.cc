#include "zouave/io/post_reader.h"

#include <simdjson.h>

#include "zouave/base/error.h"
#include "zouave/text/unicode.h"

namespace zouave::io {
namespace {

// Whether the line is `opening` followed by one of `next` or by nothing, white space aside. A post
// may well begin with "[Direct]" or "{Info}".
bool opens_with(std::string_view line, char opening, std::string_view next) {
  const size_t first = line.find_first_not_of(" \t");
  if (first == std::string_view::npos || line[first] != opening) return false;
  const size_t second = line.find_first_not_of(" \t", first + 1);
  return second == std::string_view::npos || next.find(line[second]) != std::string_view::npos;
}

void parse_record(const std::string& line, PostRecord& record) {
  thread_local simdjson::dom::parser parser;
  simdjson::dom::object object;
  if (const auto failure = parser.parse(line).get(object)) {
    throw Error("not a JSON object on one line ({})", simdjson::error_message(failure));
  }
  if (simdjson::dom::element id;
      object.at_key_case_insensitive("id").get(id) == simdjson::SUCCESS && !id.is_null()) {
    record.id = id.is_string() ? std::string(std::string_view(id)) : simdjson::minify(id);
  }
  std::string_view text;
  if (object.at_key_case_insensitive("text").get(text) != simdjson::SUCCESS)
    throw Error("the record has no \"text\" string");
  record.text = text;
}

}  // namespace

PostReader::PostReader(const std::filesystem::path& path) : lines_(path) {
  const std::filesystem::path extension =
      (path.extension() == ".gz" ? path.stem() : path).extension();
  for (const char* table : {".csv", ".CSV", ".tsv", ".xlsx", ".ods"}) {
    if (extension == table)
      throw Error("{} is a table; give JSON lines, or plain text with one post a line",
                  path.string());
  }
  has_json_ = extension == ".json" || extension == ".jsonl" || extension == ".ndjson";
}

std::optional<PostRecord> PostReader::next() {
  auto line = lines_.next();
  if (!line) return std::nullopt;
  PostRecord record{.id = std::to_string(line->number), .where = lines_.where(*line)};
  if (line->number == 1 && opens_with(line->text, '[', "{")) {
    throw Error("{}: this is a JSON array; give one JSON object a line (jq -c '.[]' converts it)",
                record.where);
  }
  has_json_ = has_json_ || opens_with(line->text, '{', "\"");
  try {
    if (line->too_long) throw Error("the line is over {} bytes", LineReader::kMaxLineBytes);
    if (has_json_) {
      parse_record(line->text, record);
    } else {
      text::decode(line->text);
      record.text = std::move(line->text);
    }
  } catch (const Error& fault) {
    record.error = fault.what();
  }
  return record;
}

}  // namespace zouave::io
