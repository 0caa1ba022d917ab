#pragma once

#include <filesystem>
#include <span>
#include <unordered_map>

#include "zouave/kb/place.h"

namespace zouave::kb {

/// The places that posts can link to, with their hierarchy. Immutable, so thread-safe.
class Gazetteer {
 public:
  /// A later place replaces an earlier one with the same id.
  explicit Gazetteer(std::vector<Place> places);

  /// Reads JSON-lines files, plain or gzipped. A bad line is logged with its position and skipped.
  /// Throws Error if a file cannot be read or holds no place.
  static Gazetteer load(std::span<const std::filesystem::path> files);

  [[nodiscard]] size_t size() const { return places_.size(); }
  [[nodiscard]] const Place& operator[](PlaceIndex place) const { return places_[place]; }
  [[nodiscard]] std::optional<PlaceIndex> find(const std::string& id) const;
  [[nodiscard]] Category category(PlaceIndex place) const { return categories_[place]; }
  [[nodiscard]] std::optional<PlaceIndex> parent(PlaceIndex place) const { return parents_[place]; }
  /// Nearest first.
  [[nodiscard]] std::vector<PlaceIndex> ancestors(PlaceIndex place) const;
  [[nodiscard]] bool contains(PlaceIndex outer, PlaceIndex inner) const;

  /// Roughly how likely a French post is to name the place: the base-10 logarithm of its
  /// population, or of a typical one for its kind, lowered abroad.
  [[nodiscard]] float prominence(PlaceIndex place) const { return prominences_[place]; }

 private:
  std::vector<Place> places_;
  std::unordered_map<std::string, PlaceIndex> by_id_;
  std::vector<Category> categories_;
  std::vector<std::optional<PlaceIndex>> parents_;
  std::vector<float> prominences_;
};

}  // namespace zouave::kb
