#include "zouave/kb/gazetteer.h"

#include <spdlog/spdlog.h>

#include <array>
#include <cmath>

#include "zouave/base/error.h"
#include "zouave/base/line_reader.h"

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

void read_places(const std::filesystem::path& file, std::vector<Place>& places) {
  constexpr size_t kMaxReportedLines = 20;
  const size_t count_before = places.size();
  std::vector<std::string> faults;
  size_t fault_count = 0;
  LineReader reader(file);
  while (const auto line = reader.next()) {
    try {
      if (line->too_long) throw Error("the line is over {} bytes", LineReader::kMaxLineBytes);
      if (auto place = parse_place(line->text)) places.push_back(std::move(*place));
    } catch (const Error& fault) {
      if (++fault_count <= kMaxReportedLines)
        faults.push_back(reader.where(*line) + ": " + fault.what());
    }
  }
  if (places.size() == count_before) {
    throw Error("{} holds no place; it needs one JSON object a line, with id, name, lat and lon{}",
                file.string(), faults.empty() ? "" : " (" + faults[0] + ")");
  }
  for (const std::string& fault : faults) spdlog::error("{}; this place is skipped", fault);
  if (fault_count > faults.size())
    spdlog::error("{}: {} bad lines in all", file.string(), fault_count);
}

}  // namespace

Gazetteer::Gazetteer(std::vector<Place> places) : places_(std::move(places)) {
  by_id_.reserve(places_.size());
  for (Place& place : places_) {
    Place& slot = places_[by_id_.try_emplace(place.id, by_id_.size()).first->second];
    if (&slot != &place) slot = std::move(place);
  }
  places_.resize(by_id_.size());
  for (const Place& place : places_) {
    categories_.push_back(category_of(place.kind));
    parents_.push_back(find(place.parent_id));
    prominences_.push_back(prominence_of(place, categories_.back()));
  }
}

Gazetteer Gazetteer::load(std::span<const std::filesystem::path> files) {
  std::vector<Place> places;
  for (const auto& file : files) read_places(file, places);
  return Gazetteer(std::move(places));
}

std::optional<PlaceIndex> Gazetteer::find(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? std::nullopt : std::optional(found->second);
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
