#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "zouave/base/array_file.h"
#include "zouave/kb/place.h"

namespace zouave::kb {

/// The places that posts can link to, with their hierarchy. Immutable, so thread-safe. Copies share
/// the places.
class Gazetteer {
 public:
  static constexpr size_t kArrayCount = 3;

  /// A later place replaces an earlier one with the same id.
  explicit Gazetteer(const std::vector<Place>& places);
  /// From the file's first arrays, which were `arrays()`.
  explicit Gazetteer(const std::shared_ptr<const ArrayFile>& file);
  [[nodiscard]] ByteArrays arrays() const;

  [[nodiscard]] size_t size() const { return records_.size(); }
  /// Valid while a copy of the gazetteer lives.
  [[nodiscard]] PlaceView operator[](PlaceIndex place) const;
  [[nodiscard]] std::optional<PlaceIndex> find(std::string_view wanted) const;
  [[nodiscard]] Category category(PlaceIndex place) const { return records_[place].category; }

  [[nodiscard]] std::optional<PlaceIndex> parent(PlaceIndex place) const;
  /// Nearest first.
  [[nodiscard]] std::vector<PlaceIndex> ancestors(PlaceIndex place) const;
  [[nodiscard]] bool contains(PlaceIndex outer, PlaceIndex inner) const;
  [[nodiscard]] double distance_km(PlaceIndex a, PlaceIndex b) const {
    return kb::distance_km(records_[a], records_[b]);
  }

  /// Roughly how likely a French post is to name the place: the base-10 logarithm of its
  /// population, or of a typical one for its kind, lowered abroad.
  [[nodiscard]] float prominence(PlaceIndex place) const { return records_[place].prominence; }

 private:
  static constexpr size_t kTextCount = 10;

  struct Record {
    double latitude;
    double longitude;
    double radius_km;
    uint64_t text_begin;
    std::array<uint32_t, kTextCount> text_ends;  ///< From `text_begin`.
    float population;
    float prominence;
    PlaceIndex parent;  ///< The place itself if it has none.
    Category category;
    std::array<uint8_t, 3> padding{};  ///< Named, so that equal gazetteers have equal bytes.
  };

  [[nodiscard]] std::string_view id(PlaceIndex place) const;

  SharedArray<Record> records_;
  SharedArray<char> text_;
  SharedArray<PlaceIndex> by_id_;
};

}  // namespace zouave::kb
