#include <algorithm>
#include <cmath>
#include <numbers>

#include "bursts.h"

namespace zouave::feed {
namespace {

std::vector<kb::Point> outlines_of(const std::vector<kb::PlaceIndex>& places,
                                   const kb::Gazetteer& gazetteer) {
  constexpr int kCorners = 12;
  constexpr double kKmPerDegree = 111.2;
  constexpr double kLeastRadiusKm = 2;
  std::vector<kb::Point> points;
  for (const kb::PlaceIndex index : places) {
    const kb::PlaceView place = gazetteer[index];
    const double north = std::max(place.radius_km, kLeastRadiusKm) / kKmPerDegree;
    const double east = north / std::max(std::cos(place.latitude * std::numbers::pi / 180), 0.1);
    for (int corner = 0; corner < kCorners; ++corner) {
      const double angle = 2 * std::numbers::pi * corner / kCorners;
      points.push_back({std::round((place.latitude + north * std::sin(angle)) * 1e4) / 1e4,
                        std::round((place.longitude + east * std::cos(angle)) * 1e4) / 1e4});
    }
  }
  return points;
}

bool turns_left(kb::Point a, kb::Point b, kb::Point c) {
  return (b.longitude - a.longitude) * (c.latitude - a.latitude) >
         (b.latitude - a.latitude) * (c.longitude - a.longitude);
}

}  // namespace

// Andrew's monotone chain.
std::vector<kb::Point> footprint_of(std::vector<kb::PlaceIndex> places,
                                    const kb::Gazetteer& gazetteer) {
  const auto is_department = [&](kb::PlaceIndex place) {
    return gazetteer.category(place) == kb::Category::kDepartment;
  };
  if (!std::ranges::all_of(places, is_department)) std::erase_if(places, is_department);
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  std::vector<kb::Point> points = outlines_of(places, gazetteer);
  std::ranges::sort(points, {},
                    [](kb::Point point) { return std::pair(point.longitude, point.latitude); });
  std::vector<kb::Point> ring;
  for (int half = 0; half < 2; ++half) {
    const size_t begin = ring.size();
    for (const kb::Point point : points) {
      while (ring.size() >= begin + 2 && !turns_left(ring[ring.size() - 2], ring.back(), point))
        ring.pop_back();
      ring.push_back(point);
    }
    if (half == 0) ring.pop_back();
    std::ranges::reverse(points);
  }
  return ring;
}

}  // namespace zouave::feed
