#include "namesake_posts.h"

#include <algorithm>
#include <cmath>

namespace zouave::train {
namespace {

using kb::PlaceIndex;
using Places = std::vector<PlaceIndex>;

// Prominence is a logarithm, so this favours large places gently.
size_t weight_of(float prominence) {
  return static_cast<size_t>(std::pow(10.0F, std::max(prominence - 2.5F, 0.0F) * 0.8F));
}

std::optional<PlaceIndex> city_near(PlaceIndex place, const Places& namesakes, const Places& cities,
                                    const kb::Gazetteer& gazetteer, Random& random) {
  constexpr double kFurthestKm = 130;
  Places weighted;
  for (const PlaceIndex city : cities) {
    const double km = gazetteer.distance_km(city, place);
    const auto is_rival = [&](PlaceIndex other) {
      return other != place && gazetteer.distance_km(city, other) < 2 * km + 30;
    };
    // Far from a city, a village is no likelier than its large namesake.
    const double reach_km = std::min(kFurthestKm, 15 + std::sqrt(gazetteer[place].population) / 2);
    if (city != place && km <= reach_km && std::ranges::none_of(namesakes, is_rival))
      weighted.insert(weighted.end(), weight_of(gazetteer.prominence(city)), city);
  }
  return weighted.empty() ? std::nullopt : std::optional(random.pick(weighted));
}

}  // namespace

std::vector<LabelledPost> namesake_posts(const Generator& generator, const kb::Gazetteer& gazetteer,
                                         size_t count, Random& random) {
  constexpr double kCityPopulation = 20'000;
  std::map<std::string_view, Places> by_name;
  Places cities;
  for (PlaceIndex place = 0; place < gazetteer.size(); ++place) {
    const kb::Category category = gazetteer.category(place);
    if (category != kb::Category::kCommune && category != kb::Category::kCity) continue;
    by_name[gazetteer[place].name].push_back(place);
    if (gazetteer[place].population >= kCityPopulation) cities.push_back(place);
  }
  // A town comes up more often if it is large, and if its largest rival is.
  Places weighted;
  for (const auto& [name, places] : by_name) {
    for (const PlaceIndex place : places) {
      float rival = 0;
      for (const PlaceIndex other : places)
        rival = std::max(rival, other != place ? gazetteer.prominence(other) : 0);
      if (rival > 0)
        weighted.insert(weighted.end(), weight_of(rival) * weight_of(gazetteer.prominence(place)),
                        place);
    }
  }
  std::vector<LabelledPost> posts;
  for (size_t i = 0; i < count && !weighted.empty(); ++i) {
    const PlaceIndex place = random.pick(weighted);
    const auto city = city_near(place, by_name[gazetteer[place].name], cities, gazetteer, random);
    if (city && random.chance(0.75)) {
      posts.push_back(generator.write("beside_city", place, random, city));
    } else if (gazetteer.category(place) == kb::Category::kCommune) {
      posts.push_back(generator.write("with_code", place, random));
    }
  }
  return posts;
}

}  // namespace zouave::train
