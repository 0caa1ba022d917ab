#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <vector>

#include "zouave/base/line_reader.h"

namespace zouave::records {

/// The most that an array or an indented document may weigh. JSON lines have no limit.
constexpr size_t kMaxDocumentBytes = size_t{256} << 20;

/// Whether the next line opens JSON, and not a text such as "[Direct]" or "{Info}". Takes no line.
bool starts_with_json(LineReader& lines);

struct JsonRecord {
  simdjson::dom::element value;  ///< Valid until the next record.
  std::string where;             ///< "file:line", or "file, record 3" in a document.
  size_t number = 0;             ///< Of the line or the record.
  std::string error;             ///< Why there is no value, if there is none.
};

/// Reads JSON lines, indented values one after another, or the elements of an array.
class JsonReader {
 public:
  /// `lines` must outlive it. Throws Error, naming the place, if a document is malformed.
  explicit JsonReader(LineReader& lines);

  /// Nothing at the end.
  std::optional<JsonRecord> next();

 private:
  void read_document(const LineReader::Line& first);

  LineReader& lines_;
  simdjson::dom::parser parser_;
  std::vector<simdjson::dom::element> elements_;
  size_t elements_read_ = 0;
};

/// The value at a path of keys such as "user/name", in any letter case. Nothing for null.
std::optional<simdjson::dom::element> find(simdjson::dom::element value, std::string_view path);
/// The string at a path, or the exact text of a number; "" for anything else.
std::string text_at(simdjson::dom::element value, std::string_view path);
/// The number at a path, which may be written as a string.
std::optional<double> number_at(simdjson::dom::element value, std::string_view path);
/// The elements of the array at a path; none for anything else.
std::vector<simdjson::dom::element> elements_at(simdjson::dom::element value,
                                                std::string_view path);

}  // namespace zouave::records
