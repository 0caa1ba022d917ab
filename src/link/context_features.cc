#include <algorithm>
#include <cmath>

#include "zouave/link/features.h"

namespace zouave::link {
namespace {

using kb::Category;

// Only nearby words count, so that a long post costs in proportion to its length.
constexpr size_t kWordsEachSide = 25;
constexpr size_t kBeliefsPerMention = 12;
constexpr size_t kAdjacentTokens = 4;

enum Relation : uint8_t {
  kSamePlace,
  kInItsArea,
  kInItsCountry,
  kHoldsIt,
  kSameParent,
  kSameCountry,
  kSameCategory,
  kWithin10Km,
  kWithin40Km,
  kWithin200Km,
  kWithin1000Km,
  kOutsideItsArea,
  kOutsideItsCountry,
  kFarFromItsTown,
  kRelationCount,
};
using Relations = std::array<float, kRelationCount>;

Relations relate(kb::PlaceIndex place, kb::PlaceIndex other, const kb::Gazetteer& gazetteer) {
  Relations relations{};
  const auto set = [&](Relation relation, auto value) {
    relations[relation] = static_cast<float>(value);
  };
  set(kSamePlace, place == other);
  if (place == other) return relations;
  const Category category = gazetteer.category(other);
  const bool is_country = category == Category::kCountry;
  const bool is_area = category == Category::kDepartment || category == Category::kRegion;
  const std::string_view country = gazetteer[place].country;
  const bool same_country = !country.empty() && country == gazetteer[other].country;
  const bool inside = gazetteer.contains(/*outer=*/other, /*inner=*/place);
  const double km = gazetteer.distance_km(place, other);
  set(kInItsArea, inside && !is_country);
  set(kInItsCountry, is_country && same_country);
  set(kHoldsIt, gazetteer.contains(/*outer=*/place, /*inner=*/other));
  set(kSameParent, gazetteer.parent(place) && gazetteer.parent(place) == gazetteer.parent(other));
  set(kSameCountry, same_country);
  set(kSameCategory, gazetteer.category(place) == category);
  set(kWithin10Km, is_country ? 0 : std::exp(-km / 10));
  set(kWithin40Km, is_country ? 0 : std::exp(-km / 40));
  set(kWithin200Km, is_country ? 0 : std::exp(-km / 200));
  set(kWithin1000Km, std::exp(-km / 1000));
  set(kOutsideItsArea, is_area && !inside);
  set(kOutsideItsCountry, is_country && !same_country);
  set(kFarFromItsTown, kb::is_town(category) ? 1 - std::exp(-km / 100) : 0);
  return relations;
}

struct Fit {
  Relations anywhere{};          ///< The strongest of each relation, weighted by belief.
  Relations adjacent{};          ///< The same, for mentions a few tokens away: "Valence (Drôme)".
  float possible_neighbour = 0;  ///< Nearness to any reading of another name, however unlikely.
  float neighbour_count = 0;

  void add(kb::PlaceIndex place, const Mention& other, bool is_adjacent,
           const kb::Gazetteer& gazetteer) {
    Relations expected{};
    float nearest = 0;
    for (size_t rank = 0; rank < std::min(other.candidates.size(), kBeliefsPerMention); ++rank) {
      const Candidate& belief = other.candidates[rank];
      const bool is_named = belief.name && belief.name->form <= kb::Form::kHead;
      if (!is_named && belief.probability < 0.02F) continue;
      const Relations relations = relate(place, belief.place, gazetteer);
      for (size_t i = 0; i < kRelationCount; ++i) expected[i] += belief.probability * relations[i];
      if (is_named) nearest = std::max(nearest, std::sqrt(relations[kWithin10Km]));
    }
    for (size_t i = 0; i < kRelationCount; ++i) {
      anywhere[i] = std::max(anywhere[i], expected[i]);
      if (is_adjacent) adjacent[i] = std::max(adjacent[i], expected[i]);
    }
    possible_neighbour = std::max(possible_neighbour, nearest);
    neighbour_count += nearest;
  }
};

// For each candidate, how many times further it is from the post's other towns than the nearest of
// its namesakes, as a logarithm. Unlike a distance, this means the same at any scale.
std::vector<float> detours_of(const Mention& mention, std::span<const Mention> around,
                              const kb::Gazetteer& gazetteer) {
  constexpr double kNextDoorKm = 30;
  std::vector<float> detours(mention.candidates.size());
  double belief = 0;
  for (const Mention& other : around) {
    if (other.key == mention.key || other.candidates.empty()) continue;
    const Candidate& town = other.candidates[0];
    if (town.probability < 0.5F || !kb::is_town(gazetteer.category(town.place))) continue;
    std::vector<double> logs;
    double nearest = INFINITY;
    for (const Candidate& candidate : mention.candidates) {
      logs.push_back(std::log(kNextDoorKm + gazetteer.distance_km(candidate.place, town.place)));
      if (candidate.name && candidate.name->form <= kb::Form::kAlias)
        nearest = std::min(nearest, logs.back());
    }
    belief += town.probability;
    for (size_t i = 0; i < logs.size(); ++i)
      detours[i] += town.probability * static_cast<float>(std::max(logs[i] - nearest, 0.0));
  }
  for (float& detour : detours) detour /= static_cast<float>(std::max(belief, 1.0));
  return detours;
}

// The numbers near a mention that could be a department or a postcode.
struct Codes {
  std::vector<std::string_view> around;
  std::string_view in_brackets;  ///< "Saint-Denis (93)"

  Codes(const Reading& reading, const Mention& mention) {
    const auto& words = reading.passage.words;
    const auto next = static_cast<size_t>(
        std::ranges::partition_point(
            words, [&](const text::Word& word) { return word.span.begin < mention.span.end; }) -
        words.begin());
    for (size_t i = next - std::min(next, kWordsEachSide);
         i < std::min(next + kWordsEachSide, words.size()); ++i) {
      const std::string& key = words[i].key;
      const bool is_code = text::is_digit(static_cast<unsigned char>(key[0])) &&
                           (key.size() == 2 || key.size() == 3 || key.size() == 5);
      if (!is_code || words[i].span.overlaps(mention.span)) continue;
      around.emplace_back(key);
      if (i == next && reading.text[words[i].span.begin - 1] == '(') in_brackets = key;
    }
  }

  static bool names(std::string_view code, std::string_view department) {
    const std::string key = text::name_key(department);
    return !key.empty() && (code == key || (code.size() == 5 && code.starts_with(key)));
  }
};

}  // namespace

void add_context_features(const Reading& reading, size_t mention_index,
                          const kb::Gazetteer& gazetteer, Features& features) {
  const Mention& mention = reading.mentions[mention_index];
  const Codes codes(reading, mention);
  const std::vector<float> detours = detours_of(mention, reading.around(mention), gazetteer);
  for (size_t i = 0; i < mention.candidates.size(); ++i) {
    const kb::PlaceIndex place = mention.candidates[i].place;
    Fit fit;
    for (const Mention& other : reading.around(mention)) {
      if (&other == &mention) continue;
      const size_t gap = &other > &mention ? other.tokens.begin - mention.tokens.end
                                           : mention.tokens.begin - other.tokens.end;
      fit.add(place, other, gap <= kAdjacentTokens, gazetteer);
    }
    const auto names_department = [&](std::string_view code) {
      return Codes::names(code, gazetteer[place].department);
    };
    std::vector<float>& row = features[i];
    row.insert(row.end(), fit.anywhere.begin(), fit.anywhere.end());
    row.insert(row.end(), fit.adjacent.begin(), fit.adjacent.end());
    row.insert(row.end(), {detours[i], fit.possible_neighbour, std::log1p(fit.neighbour_count),
                           static_cast<float>(std::ranges::any_of(codes.around, names_department)),
                           static_cast<float>(!codes.in_brackets.empty() &&
                                              !names_department(codes.in_brackets))});
  }
}

}  // namespace zouave::link
