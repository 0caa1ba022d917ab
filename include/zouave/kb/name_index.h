#pragma once

#include <span>

#include "zouave/kb/gazetteer.h"
#include "zouave/kb/name_forms.h"

namespace zouave::kb {

struct NameMatch {
  PlaceIndex place = 0;
  Form form = Form::kName;
  uint8_t word_count = 0;
  uint8_t edits = 0;    ///< Letters changed for kTypo, or left out for kClipped.
  uint8_t padding = 0;  ///< Named, so that no unset byte is stored.
};

/// A run of a text's words that is written like the name of some places.
struct NameRun {
  text::Span words;
  NameMatch best;
  Category category = Category::kOther;
};

/// Finds places by what they are called. Thread-safe. Copies share the index.
class NameIndex {
 public:
  static constexpr size_t kArrayCount = 4;

  explicit NameIndex(Gazetteer gazetteer);
  /// From the file's arrays that were `arrays()`.
  NameIndex(Gazetteer gazetteer, const std::shared_ptr<const ArrayFile>& file, size_t first_array);
  [[nodiscard]] ByteArrays arrays() const;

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
    uint32_t text_begin;
    uint32_t text_size;
    uint32_t first_match;
    uint32_t match_count;
  };
  /// A key that may be mistyped.
  struct Shape {
    uint32_t group;    ///< Its first letter and its length.
    uint32_t letters;  ///< A bit for each letter that it has, to rule out typos quickly.
    uint32_t key;
  };

  [[nodiscard]] std::string_view text_of(const Key& key) const {
    return {text_.data() + key.text_begin, key.text_size};
  }
  [[nodiscard]] std::span<const Key> keys_from(std::string_view key) const;
  [[nodiscard]] std::span<const NameMatch> matches_of(const Key& key) const;

  Gazetteer gazetteer_;
  SharedArray<char> text_;
  SharedArray<Key> keys_;  ///< Sorted.
  SharedArray<NameMatch> matches_;
  SharedArray<Shape> shapes_;  ///< Sorted by group.
};

/// The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, or any
/// number over `limit` if there are more.
size_t edit_distance(std::string_view a, std::string_view b, size_t limit = SIZE_MAX);

}  // namespace zouave::kb
