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

  struct Match {
    std::map<std::string, size_t> positions;  ///< Of each field among the headings.
    size_t whole_headings = 0;                ///< Those that fit by more than their first word.
    std::string ambiguity;                    ///< A message, if two fit a field equally well.

    [[nodiscard]] bool has(const std::string& field) const { return positions.contains(field); }
  };

  [[nodiscard]] Match match(std::span<const std::string> headings) const;

 private:
  struct Heading {
    std::string field;
    size_t rank;
  };
  std::map<std::string, Heading> headings_;
};

}  // namespace zouave::records
