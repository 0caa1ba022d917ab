#include "zouave/records/json_reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "zouave/base/error.h"

namespace zouave::records {
namespace {

// Whether the line is `opening` followed by one of `next` or by nothing, white space aside.
bool opens_with(std::string_view line, char opening, std::string_view next) {
  line = absl::StripAsciiWhitespace(line);
  if (!line.starts_with(opening)) return false;
  line = absl::StripLeadingAsciiWhitespace(line.substr(1));
  return line.empty() || next.contains(line[0]);
}

bool opens_document(std::string_view line) {
  line = absl::StripAsciiWhitespace(line);
  return line.starts_with('[') ||
         (line.starts_with('{') && std::string_view("{[,").contains(line.back()));
}

// JSON lines whose first line was cut short after a comma.
bool is_cut_record(std::string_view first, LineReader& lines) {
  if (!first.starts_with("{\"") || !first.ends_with(',')) return false;
  auto second = lines.next();
  if (!second) return true;
  const bool is_record = second->text.starts_with('{');
  lines.put_back(std::move(*second));
  return is_record;
}

// simdjson is far faster, but only nlohmann's parser says where a fault is, and where a value ends.
std::string values_as_array(const std::string& text, const std::string& name) try {
  std::istringstream input(text);
  std::string array = "[";
  for (nlohmann::ordered_json value; !(input >> std::ws).eof();) {
    const auto begin = static_cast<size_t>(input.tellg());
    input >> value;
    array += (array.size() > 1 ? "," : "") +
             text.substr(begin, static_cast<size_t>(input.tellg()) - begin);
  }
  return array + "]";
} catch (const nlohmann::json::exception& fault) {
  const std::string_view message = fault.what();
  throw Error("{} is not valid JSON: {:.200}", name, message.substr(message.find(' ') + 1));
}

}  // namespace

bool starts_with_json(LineReader& lines) {
  auto line = lines.next(kMaxDocumentBytes);
  if (!line) return false;
  const bool is_json = opens_with(line->text, '{', "\"}") || opens_with(line->text, '[', "{]");
  lines.put_back(std::move(*line));
  return is_json;
}

JsonReader::JsonReader(LineReader& lines) : lines_(lines) {
  auto first = lines.next(kMaxDocumentBytes);
  if (!first) return;
  if (first->text.size() > LineReader::kMaxLineBytes && !opens_document(first->text)) {
    // A GeoJSON file is often one long line, and a post never is.
    simdjson::dom::element value;
    if (parser_.parse(first->text).get(value) == simdjson::SUCCESS && find(value, "features"))
      elements_.push_back(value);
    if (!elements_.empty()) return;
  }
  if (opens_document(first->text) && !is_cut_record(first->text, lines)) {
    read_document(*first);
  } else {
    lines.put_back(std::move(*first));
  }
}

void JsonReader::read_document(const LineReader::Line& first) {
  std::string text = std::string(first.number - 1, '\n') + first.text;
  while (const auto line = lines_.next_even_if_blank(kMaxDocumentBytes)) {
    text += '\n' + line->text;
    if (line->too_long || text.size() > kMaxDocumentBytes) {
      throw Error("{} is a JSON document of over {} MiB; give one record a line", lines_.name(),
                  kMaxDocumentBytes >> 20);
    }
  }
  simdjson::dom::element root;
  std::vector<simdjson::dom::element> values;
  if (parser_.parse(text).get(root) == simdjson::SUCCESS) {
    values.push_back(root);
  } else if (const auto failure = parser_.parse(values_as_array(text, lines_.name())).get(root)) {
    throw Error("{} is not valid JSON: {}", lines_.name(), simdjson::error_message(failure));
  } else {
    values = elements_at(root, "");
  }
  for (const simdjson::dom::element value : values) {
    const auto parts = value.is_array() ? elements_at(value, "") : std::vector{value};
    elements_.insert(elements_.end(), parts.begin(), parts.end());
  }
}

std::optional<JsonRecord> JsonReader::next() {
  JsonRecord record;
  if (elements_read_ < elements_.size()) {
    record.value = elements_[elements_read_];
    record.number = ++elements_read_;
    record.where = std::format("{}, record {}", lines_.name(), record.number);
  } else if (const auto line = lines_.next()) {
    record.number = line->number;
    record.where = lines_.where(*line);
    if (line->too_long) {
      record.error = std::format("the line is over {} bytes", LineReader::kMaxLineBytes);
    } else if (const auto failure = parser_.parse(line->text).get(record.value)) {
      record.error =
          std::format("not a JSON object on one line ({})", simdjson::error_message(failure));
    }
  } else {
    return std::nullopt;
  }
  if (record.error.empty() && !record.value.is_object()) record.error = "not a JSON object";
  return record;
}

std::optional<simdjson::dom::element> find(simdjson::dom::element value, std::string_view path) {
  for (const std::string_view key : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    if (value.at_key_case_insensitive(key).get(value) != simdjson::SUCCESS) return std::nullopt;
  }
  return value.is_null() ? std::nullopt : std::optional(value);
}

std::string text_at(simdjson::dom::element value, std::string_view path) {
  const auto found = find(value, path);
  if (found && found->is_string()) return std::string(std::string_view(*found));
  return found && found->is_number() ? simdjson::minify(*found) : "";
}

std::optional<double> number_at(simdjson::dom::element value, std::string_view path) {
  double number = 0;
  return absl::SimpleAtod(text_at(value, path), &number) && std::isfinite(number)
             ? std::optional(number)
             : std::nullopt;
}

std::vector<simdjson::dom::element> elements_at(simdjson::dom::element value,
                                                std::string_view path) {
  std::vector<simdjson::dom::element> elements;
  if (const auto found = find(value, path); found && found->is_array()) {
    for (const simdjson::dom::element element : simdjson::dom::array(*found))
      elements.push_back(element);
  }
  return elements;
}

}  // namespace zouave::records
