#pragma once

#include <span>

#include "zouave/kb/gazetteer.h"
#include "zouave/kb/name_forms.h"

namespace zouave::kb {

struct NameMatch {
  PlaceIndex place = 0;
  Form form = Form::kName;
  uint8_t word_count = 0;
  uint8_t edits = 0;  ///< Letters changed for kTypo, or left out for kClipped.
};

/// A run of a text's words that is written like the name of some places.
struct NameRun {
  text::Span words;
  NameMatch best;
};

/// Finds places by what they are called. Thread-safe. The gazetteer must outlive it.
class NameIndex {
 public:
  explicit NameIndex(const Gazetteer& gazetteer);

  /// The places that have `key` as a name or a short form: surest form first, then most prominent.
  [[nodiscard]] std::span<const NameMatch> exact(std::string_view key) const;

  /// The places whose name is the key `written` but for a typo or its last letters.
  [[nodiscard]] std::vector<NameMatch> approximate(std::string_view written) const;

  /// The longest names in `words`, from left to right.
  [[nodiscard]] std::vector<NameRun> scan(std::span<const text::Word> words) const;

  /// The names that sort just before and after `key`.
  [[nodiscard]] std::span<const NameMatch> neighbours(std::string_view key, size_t each_side) const;

 private:
  struct Key {
    std::string text;
    uint32_t letters;  ///< A bit for each letter that it has, to rule out typos quickly.
    uint32_t first_match;
    uint32_t match_count;
  };

  [[nodiscard]] std::vector<Key>::const_iterator first_key_from(std::string_view key) const;
  [[nodiscard]] std::span<const NameMatch> matches_of(const Key& key) const;

  const Gazetteer& gazetteer_;
  std::vector<Key> keys_;  ///< Sorted.
  std::vector<NameMatch> matches_;
};

/// The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace zouave::kb
