#pragma once

#include <ostream>

#include "zouave/v1/geolocator.pb.h"

namespace zouave::io {

enum class Format : uint8_t {
  kTable,        ///< For a terminal.
  kJsonl,        ///< The proto's JSON, a result a line.
  kGeoJson,      ///< A point for each linked mention.
  kCsv,          ///< A row for each mention. No cell is a formula.
  kLabelStudio,  ///< A task for each post, with its mentions as predictions.
};

/// Writes results as they come. The stream must outlive it.
class ResultWriter {
 public:
  ResultWriter(std::ostream& out, Format format);

  void write(const v1::Result& result, const std::string& post_text);
  /// Closes what the format leaves open.
  void finish();

 private:
  void write_element(const std::string& json);

  std::ostream& out_;
  Format format_;
  bool has_elements_ = false;
};

/// A message as JSON on one line, with the proto's snake_case names.
std::string to_json(const google::protobuf::Message& message);

}  // namespace zouave::io
