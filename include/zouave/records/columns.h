#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zouave::records {

/// A record's values by field. A field that the record lacks reads as "".
using Fields = std::map<std::string, std::string, std::less<>>;

/// The headings that people give to the fields of one kind of record, from
/// `resources/columns.tsv`. Case, accents and punctuation do not matter.
class Columns {
 public:
  explicit Columns(std::string_view record_kind);

  /// The position of each field among `headings`. Throws Error if two fit a field equally well.
  [[nodiscard]] std::map<std::string, size_t> match(std::span<const std::string> headings) const;

 private:
  struct Heading {
    std::string field;
    size_t rank;
  };
  std::map<std::string, Heading> headings_;
};

}  // namespace zouave::records
