// Each pin is a point in space and time. A point is hot if the hour around it has far more posts
// about its hazard nearby than is usual there, and hot points that are close make one burst.
#include "bursts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace zouave::feed {
namespace {

using kb::Category;

constexpr double kCellDegrees = 0.1;
constexpr double kNeighbourKm = 35;
constexpr absl::Duration kHalfWindow = absl::Minutes(30);
constexpr absl::Duration kLongestLull = absl::Hours(2);
constexpr size_t kNoHazard = 0;

struct Point {
  const Report* report;
  absl::Time time;
  kb::PlaceIndex place;
  double weight;  ///< A post's points add up to 1.
  std::vector<size_t> named_hazards;
  size_t hazard = kNoHazard;
  double baseline = 0;
  bool is_hot = false;
};

// Indexes of points, which are in order of time.
using Indexes = std::vector<size_t>;

class Detector {
 public:
  Detector(std::span<const Report* const> reports, float min_confidence,
           const kb::Gazetteer& gazetteer)
      : gazetteer_(gazetteer) {
    for (const Report* report : reports) {
      add_points(*report, min_confidence);
      const int64_t hour = absl::ToInt64Hours(report->time - reports[0]->time);
      if (hours_.empty() || hours_.back() != hour) hours_.push_back(hour);
    }
    if (!hours_.empty()) hours_.pop_back();  // The last one is not over.
    if (!reports.empty()) first_time_ = reports[0]->time;
    fill_cells();
  }

  std::vector<Burst> bursts() {
    std::vector<std::pair<const Indexes*, Indexes>> areas;
    for (const auto& [cell, own] : cells_) areas.emplace_back(&own, neighbours_of(cell));
    for (const auto& [own, around] : areas) choose_hazards(*own, around);
    for (const auto& [own, around] : areas) mark_hot(*own, around);
    roots_.resize(points_.size());
    std::ranges::iota(roots_, 0);
    for (const auto& [own, around] : areas) join_hot(*own, around);
    std::map<size_t, Indexes> groups;
    for (size_t i = 0; i < points_.size(); ++i) {
      if (points_[i].is_hot) groups[root_of(i)].push_back(i);
    }
    std::vector<Burst> found;
    for (const auto& [root, group] : groups) {
      if (Burst burst = burst_of(group); burst.reports.size() >= 3)
        found.push_back(std::move(burst));
    }
    std::ranges::stable_sort(found, {}, [](const Burst& burst) { return burst.reports[0]->time; });
    return found;
  }

 private:
  using Cell = std::pair<int, int>;

  // A country, a region or a river has a point, but nothing happens there in particular. A
  // department stands in for a post that names nothing smaller.
  void add_points(const Report& report, float min_confidence) {
    constexpr double kWidestKm = 30;
    std::vector<kb::PlaceIndex> small;
    std::vector<kb::PlaceIndex> departments;
    for (const auto [place, confidence] : report.pins) {
      const Category category = gazetteer_.category(place);
      if (confidence < min_confidence || category == Category::kRiver) continue;
      if (category == Category::kDepartment) {
        departments.push_back(place);
      } else if (gazetteer_[place].radius_km <= kWidestKm) {
        small.push_back(place);
      }
    }
    std::vector<size_t> named;
    for (const link::Concept& hazard : report.hazards) {
      const auto known = std::find_if(
          hazards_.begin() + 1, hazards_.end(),
          [&](const link::Concept* each) { return each->wikidata_id == hazard.wikidata_id; });
      named.push_back(static_cast<size_t>(known - hazards_.begin()));
      if (known == hazards_.end()) hazards_.push_back(&hazard);
    }
    const auto& places = small.empty() ? departments : small;
    for (const kb::PlaceIndex place : places)
      points_.push_back(
          {&report, report.time, place, 1.0 / static_cast<double>(places.size()), named});
  }

  // A department's point goes to the place in it that was named at the nearest time.
  void fill_cells() {
    std::map<kb::PlaceIndex, Indexes> inside;
    for (size_t i = 0; i < points_.size(); ++i) {
      for (const kb::PlaceIndex ancestor : gazetteer_.ancestors(points_[i].place)) {
        if (gazetteer_.category(ancestor) == Category::kDepartment) inside[ancestor].push_back(i);
      }
    }
    for (size_t i = 0; i < points_.size(); ++i) {
      size_t anchor = i;
      absl::Duration gap = kLongestLull;
      if (const auto towns = inside.find(points_[i].place); towns != inside.end()) {
        for (const size_t town : beside(towns->second, i)) {
          const absl::Duration own_gap = absl::AbsDuration(points_[town].time - points_[i].time);
          if (own_gap <= gap) std::tie(anchor, gap) = std::pair(town, own_gap);
        }
      }
      const kb::PlaceView place = gazetteer_[points_[anchor].place];
      cells_[{static_cast<int>(std::lround(place.latitude / kCellDegrees)),
              static_cast<int>(std::lround(place.longitude / kCellDegrees))}]
          .push_back(i);
    }
  }

  // The members of `sorted` just before and after a point.
  static Indexes beside(const Indexes& sorted, size_t point) {
    const auto [begin, end] = std::ranges::equal_range(sorted, point);
    Indexes found;
    if (begin != sorted.begin()) found.push_back(*(begin - 1));
    if (end != sorted.end()) found.push_back(*end);
    return found;
  }

  [[nodiscard]] Indexes neighbours_of(Cell cell) const {
    constexpr int kRowsEachSide = 3;
    constexpr int kColumnsEachSide = 8;
    const auto centre = [](Cell each) {
      return kb::Point{each.first * kCellDegrees, each.second * kCellDegrees};
    };
    Indexes around;
    for (int row = cell.first - kRowsEachSide; row <= cell.first + kRowsEachSide; ++row) {
      const auto end = cells_.upper_bound({row, cell.second + kColumnsEachSide});
      for (auto other = cells_.lower_bound({row, cell.second - kColumnsEachSide}); other != end;
           ++other) {
        if (kb::distance_km(centre(cell), centre(other->first)) <= kNeighbourKm)
          around.insert(around.end(), other->second.begin(), other->second.end());
      }
    }
    std::ranges::sort(around);
    return around;
  }

  // Visits each own point, with `count` having been told of the points that enter (+) and leave (-)
  // the hour around it.
  void slide(const Indexes& own, const Indexes& around, const auto& count, const auto& visit) {
    size_t entered = 0;
    size_t left = 0;
    for (const size_t index : own) {
      Point& point = points_[index];
      for (; entered < around.size() && points_[around[entered]].time <= point.time + kHalfWindow;
           ++entered)
        count(points_[around[entered]], points_[around[entered]].weight);
      for (; points_[around[left]].time < point.time - kHalfWindow; ++left)
        count(points_[around[left]], -points_[around[left]].weight);
      visit(point);
    }
  }

  // "ça a tremblé" names no hazard, and takes the one that is most named around it.
  void choose_hazards(const Indexes& own, const Indexes& around) {
    constexpr double kLeastPosts = 1.5;
    std::vector<double> named(hazards_.size());
    slide(
        own, around,
        [&](const Point& point, double weight) {
          for (const size_t hazard : point.named_hazards) named[hazard] += weight;
        },
        [&](Point& point) {
          const auto most = std::ranges::max_element(named);
          if (!point.named_hazards.empty()) {
            point.hazard = std::ranges::max(point.named_hazards, {},
                                            [&](size_t hazard) { return named[hazard]; });
          } else if (*most >= kLeastPosts) {
            point.hazard = static_cast<size_t>(most - named.begin());
          }
        });
  }

  // The lower quartile of the feed's hours, which even a long event does not raise.
  [[nodiscard]] std::optional<double> baseline_of(const Indexes& around) const {
    constexpr size_t kLeastHours = 2;
    if (hours_.size() < kLeastHours) return std::nullopt;
    std::map<int64_t, double> by_hour;
    for (const size_t i : around) {
      const int64_t hour = absl::ToInt64Hours(points_[i].time - first_time_);
      if (hour <= hours_.back()) by_hour[hour] += points_[i].weight;
    }
    const size_t silent_hours = hours_.size() - by_hour.size();
    if (hours_.size() / 4 < silent_hours) return 0;
    std::vector<double> counts;
    for (const auto& [hour, count] : by_hour) counts.push_back(count);
    std::ranges::sort(counts);
    return counts[hours_.size() / 4 - silent_hours];
  }

  void mark_hot(const Indexes& own, const Indexes& around) {
    const std::optional<double> baseline = baseline_of(around);
    const double usual = baseline.value_or(0) + 1;
    const double threshold = std::max(usual + 4 * std::sqrt(usual), 3 * usual) - 1e-6;
    std::vector<double> posts(hazards_.size());
    slide(
        own, around, [&](const Point& point, double weight) { posts[point.hazard] += weight; },
        [&](Point& point) {
          point.baseline = baseline.value_or(0);
          // Without a hazard it may be a match or a concert, and needs more to stand out.
          point.is_hot = point.hazard != kNoHazard ? posts[point.hazard] >= threshold
                                                   : baseline && posts[kNoHazard] >= 2 * threshold;
        });
  }

  size_t root_of(size_t point) {
    while (roots_[point] != point) point = roots_[point] = roots_[roots_[point]];
    return point;
  }

  void join_hot(const Indexes& own, const Indexes& around) {
    std::vector<Indexes> hot(hazards_.size());
    for (const size_t i : around) {
      if (points_[i].is_hot) hot[points_[i].hazard].push_back(i);
    }
    for (const size_t i : own) {
      if (!points_[i].is_hot) continue;
      for (const size_t other : beside(hot[points_[i].hazard], i)) {
        if (absl::AbsDuration(points_[other].time - points_[i].time) <= kLongestLull)
          roots_[root_of(other)] = root_of(i);
      }
    }
  }

  // It starts with the first post that names its hazard: what comes just before is everyday talk.
  [[nodiscard]] Burst burst_of(const Indexes& group) const {
    const size_t hazard = points_[group[0]].hazard;
    Burst burst{.hazard = hazards_[hazard]};
    for (const size_t i : group) {
      const Point& point = points_[i];
      if (burst.reports.empty() && hazard != kNoHazard && point.named_hazards.empty()) continue;
      if (burst.reports.empty() || burst.reports.back() != point.report)
        burst.reports.push_back(point.report);
      burst.places.push_back(point.place);
      burst.baseline_per_hour = std::max(burst.baseline_per_hour, point.baseline);
    }
    return burst;
  }

  const kb::Gazetteer& gazetteer_;
  std::vector<Point> points_;
  std::vector<const link::Concept*> hazards_{nullptr};
  std::vector<int64_t> hours_;  ///< Those in which the feed has a post.
  absl::Time first_time_;
  std::map<Cell, Indexes> cells_;
  Indexes roots_;
};

}  // namespace

std::vector<Burst> find_bursts(std::span<const Report* const> reports, float min_confidence,
                               const kb::Gazetteer& gazetteer) {
  return Detector(reports, min_confidence, gazetteer).bursts();
}

}  // namespace zouave::feed
