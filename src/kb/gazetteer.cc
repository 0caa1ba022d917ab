#include "zouave/kb/gazetteer.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace zouave::kb {
namespace {

constexpr size_t kMaxDepth = 16;  // Also ends a walk round a cycle of parents.

float prominence_of(const Place& place, Category category) {
  constexpr std::array<double, kCategoryCount> kTypicalPopulation{500, 400, 2e4, 5e5, 3e6, 1e7,
                                                                  3e5, 2e4, 2e4, 1e4, 1e4};
  const double population =
      place.population > 0 ? place.population : kTypicalPopulation[static_cast<size_t>(category)];
  const bool abroad = category == Category::kCity || category == Category::kSubdivision;
  return static_cast<float>(std::log10(population + 1) - (abroad ? 1.5 : 0));
}

}  // namespace

Gazetteer::Gazetteer(const std::vector<Place>& places) {
  absl::flat_hash_map<std::string_view, PlaceIndex> positions;
  std::vector<const Place*> kept;
  for (const Place& place : places) {
    const auto [entry, is_new] = positions.try_emplace(place.id, kept.size());
    (is_new ? kept.emplace_back() : kept[entry->second]) = &place;
  }
  std::vector<Record> records;
  records.reserve(kept.size());
  std::vector<char> text;
  for (const Place* place : kept) {
    const Category category = category_of(place->kind);
    const auto parent = positions.find(place->parent_id);
    Record record{.latitude = place->latitude,
                  .longitude = place->longitude,
                  .radius_km = radius_km(*place),
                  .text_begin = text.size(),
                  .text_ends = {},
                  .population = static_cast<float>(place->population),
                  .prominence = prominence_of(*place, category),
                  .parent = parent != positions.end() ? parent->second
                                                      : static_cast<PlaceIndex>(records.size()),
                  .category = category};
    const std::string aliases = absl::StrJoin(place->aliases, "\n");
    size_t count = 0;
    for (const std::string* part :
         {&place->id, &place->name, &aliases, &place->kind, &place->description, &place->parent_id,
          &place->town, &place->country, &place->department, &place->insee}) {
      text.insert(text.end(), part->begin(), part->end());
      record.text_ends[count++] = static_cast<uint32_t>(text.size() - record.text_begin);
    }
    records.push_back(record);
  }
  records_ = SharedArray(std::move(records));
  text_ = SharedArray(std::move(text));
  std::vector<PlaceIndex> by_id(size());
  std::ranges::iota(by_id, 0);
  std::ranges::sort(by_id, {}, [&](PlaceIndex place) { return id(place); });
  by_id_ = SharedArray(std::move(by_id));
}

Gazetteer::Gazetteer(const std::shared_ptr<const ArrayFile>& file)
    : records_(file, 0), text_(file, 1), by_id_(file, 2) {}

ByteArrays Gazetteer::arrays() const { return {records_.bytes(), text_.bytes(), by_id_.bytes()}; }

std::string_view Gazetteer::id(PlaceIndex place) const {
  return {text_.data() + records_[place].text_begin, records_[place].text_ends[0]};
}

PlaceView Gazetteer::operator[](PlaceIndex place) const {
  const Record& record = records_[place];
  const auto text = [&](size_t part) {
    const uint32_t begin = record.text_ends[part - 1];
    return std::string_view(text_.data() + record.text_begin + begin,
                            record.text_ends[part] - begin);
  };
  return {.id = id(place),
          .name = text(1),
          .aliases = text(2),
          .kind = text(3),
          .description = text(4),
          .latitude = record.latitude,
          .longitude = record.longitude,
          .population = record.population,
          .radius_km = record.radius_km,
          .parent_id = text(5),
          .town = text(6),
          .country = text(7),
          .department = text(8),
          .insee = text(9)};
}

std::optional<PlaceIndex> Gazetteer::find(std::string_view wanted) const {
  const auto found =
      std::ranges::partition_point(by_id_, [&](PlaceIndex place) { return id(place) < wanted; });
  return found != by_id_.end() && id(*found) == wanted ? std::optional(*found) : std::nullopt;
}

std::optional<PlaceIndex> Gazetteer::parent(PlaceIndex place) const {
  return records_[place].parent != place ? std::optional(records_[place].parent) : std::nullopt;
}

std::vector<PlaceIndex> Gazetteer::ancestors(PlaceIndex place) const {
  std::vector<PlaceIndex> found;
  for (auto next = parent(place); next && *next != place && found.size() < kMaxDepth;
       next = parent(*next)) {
    found.push_back(*next);
  }
  return found;
}

bool Gazetteer::contains(PlaceIndex outer, PlaceIndex inner) const {
  auto next = parent(inner);
  for (size_t depth = 0; next && depth < kMaxDepth; ++depth, next = parent(*next)) {
    if (*next == outer) return true;
  }
  return false;
}

}  // namespace zouave::kb
