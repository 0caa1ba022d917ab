#include "zouave/io/result_writer.h"

#include <google/protobuf/json/json.h>

#include <algorithm>
#include <format>

#include "zouave/base/error.h"
#include "zouave/base/json.h"
#include "zouave/text/unicode.h"

namespace zouave::io {
namespace {

constexpr std::string_view kTableRow = "{:<6} {:<24} {:<9} {}\n";

using text::printable;

std::string summary_of(const v1::Place& place, float probability) {
  return std::format("{}{}  {:.4f}, {:.4f}  {}  {:.2f}", place.name(),
                     place.parents().empty() ? "" : std::format(" ({})", place.parents(0).name()),
                     place.latitude(), place.longitude(), place.id(), probability);
}

void write_table_rows(const v1::Result& result, std::ostream& out) {
  const auto row = [&](const std::string& text, std::string_view label, const std::string& link) {
    out << std::format(kTableRow, printable(result.id()), printable(text), label, printable(link));
  };
  if (result.mentions().empty())
    row("", "", result.has_error() ? "error: " + result.error() : "no mention");
  for (const v1::Mention& mention : result.mentions()) {
    std::string link = "-";
    if (mention.has_place()) link = summary_of(mention.place(), mention.confidence());
    if (mention.has_within()) link = "within " + mention.within().name();
    if (mention.has_concept_())
      link = std::format("{}  {}", mention.concept_().name(), mention.concept_().wikidata_id());
    row(mention.text(), v1::Label_Name(mention.label()), link);
    for (const v1::Candidate& candidate : mention.candidates())
      row("", "", "  ? " + summary_of(candidate.place(), candidate.score()));
  }
}

std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

void write_csv_rows(const v1::Result& result, std::ostream& out) {
  if (result.mentions().empty())
    out << std::format("{},,,,,,,,,,,,,,,{}\n", csv_text(result.id()), csv_text(result.error()));
  for (const v1::Mention& mention : result.mentions()) {
    const v1::Place& place = mention.place();
    const std::string link =
        !mention.has_place()
            ? ",,,,,,,"
            : std::format("{},{},{},{},{},{},{},{}", csv_text(place.id()),
                          csv_text(place.wikidata_id()), csv_text(place.name()),
                          csv_text(place.kind()), place.latitude(), place.longitude(),
                          place.radius_km(), mention.confidence());
    out << std::format("{},{},{},{},{},{},{},{},\n", csv_text(result.id()),
                       csv_text(mention.text()), mention.start(), mention.end(),
                       v1::Label_Name(mention.label()), link, csv_text(mention.within().id()),
                       csv_text(mention.concept_().wikidata_id()));
  }
}

std::string feature_of(const v1::Result& result, const v1::Mention& mention) {
  const v1::Place& place = mention.place();
  return json_line(nlohmann::ordered_json{
      {"type", "Feature"},
      {"geometry", {{"type", "Point"}, {"coordinates", {place.longitude(), place.latitude()}}}},
      {"properties",
       {{"post_id", result.id()},
        {"text", mention.text()},
        {"start", mention.start()},
        {"end", mention.end()},
        {"label", v1::Label_Name(mention.label())},
        {"place_id", place.id()},
        {"wikidata_id", place.wikidata_id()},
        {"name", place.name()},
        {"kind", place.kind()},
        {"radius_km", place.radius_km()},
        {"confidence", mention.confidence()}}}});
}

std::string task_of(const v1::Result& result, const std::string& post_text) {
  using Json = nlohmann::ordered_json;
  Json regions = Json::array();
  for (const v1::Mention& mention : result.mentions()) {
    Json region{{"id", std::format("m{}", mention.start())},
                {"from_name", "label"},
                {"to_name", "text"},
                {"type", "labels"},
                {"value",
                 {{"start", mention.start()},
                  {"end", mention.end()},
                  {"text", mention.text()},
                  {"labels", {v1::Label_Name(mention.label())}}}}};
    regions.push_back(region);
    if (!mention.has_place()) continue;
    region.update({{"from_name", "entity"}, {"type", "textarea"}});
    region["value"] = {
        {"start", mention.start()}, {"end", mention.end()}, {"text", {mention.place().id()}}};
    regions.push_back(region);
  }
  const Json prediction{{"model_version", "zouave"}, {"result", regions}};
  return json_line(Json{{"data", {{"id", result.id()}, {"text", post_text}}},
                        {"predictions", Json::array({prediction})}});
}

}  // namespace

std::string to_json(const google::protobuf::Message& message) {
  std::string json;
  const auto status = google::protobuf::json::MessageToJsonString(
      message, &json,
      {.always_print_fields_with_no_presence = true, .preserve_proto_field_names = true});
  if (!status.ok()) throw Error("cannot write JSON: {}", status.ToString());
  return json;
}

ResultWriter::ResultWriter(std::ostream& out, Format format) : out_(out), format_(format) {
  if (format == Format::kTable)
    out << std::format(kTableRow, "post", "mention", "label", "place, coordinates, id, confidence");
  if (format == Format::kGeoJson) out << R"({"type":"FeatureCollection","features":[)";
  if (format == Format::kLabelStudio) out << '[';
  if (format == Format::kCsv) {
    out << "post_id,text,start,end,label,place_id,wikidata_id,name,kind,latitude,longitude,"
           "radius_km,confidence,within_id,concept_id,error\n";
  }
}

void ResultWriter::write(const v1::Result& result, const std::string& post_text) {
  switch (format_) {
    case Format::kTable:
      write_table_rows(result, out_);
      break;
    case Format::kJsonl:
      out_ << to_json(result) << '\n';
      break;
    case Format::kCsv:
      write_csv_rows(result, out_);
      break;
    case Format::kLabelStudio:
      if (!result.has_error()) write_element(task_of(result, post_text));
      break;
    case Format::kGeoJson:
      for (const v1::Mention& mention : result.mentions()) {
        if (mention.has_place()) write_element(feature_of(result, mention));
      }
  }
  if (!out_.flush()) throw Error("cannot write the results");
}

void ResultWriter::write_element(const std::string& json) {
  out_ << (std::exchange(has_elements_, true) ? ",\n" : "\n") << json;
}

void ResultWriter::finish() {
  if (format_ == Format::kGeoJson) out_ << "\n]}\n" << std::flush;
  if (format_ == Format::kLabelStudio) out_ << "\n]\n" << std::flush;
}

}  // namespace zouave::io
