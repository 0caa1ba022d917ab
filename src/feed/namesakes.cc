#include "zouave/feed/namesakes.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

namespace zouave::feed {
namespace {

using kb::Category;
using kb::PlaceIndex;
using link::Candidate;
using link::Mention;

bool is_linkable(const Mention& mention) {
  return link::is_place(mention.label) && !mention.candidates.empty();
}

// The places that have the mention as their whole name, but for streets and sites.
std::vector<kb::NameMatch> namesakes_of(const Mention& mention, const kb::Catalog& catalog) {
  constexpr size_t kMaxNamesakes = 300;
  std::vector<kb::NameMatch> found;
  for (const kb::NameMatch& match : catalog.names.exact(mention.key)) {
    if (match.form > kb::Form::kAlias || found.size() == kMaxNamesakes) break;
    if (catalog.gazetteer.category(match.place) != Category::kOther &&
        std::ranges::count(found, match.place, &kb::NameMatch::place) == 0)
      found.push_back(match);
  }
  return found;
}

// "Saint-Denis (93)", "Saint-Denis 97400"
bool has_code(const link::Reading& reading, const Mention& mention, std::string_view department) {
  constexpr size_t kCharactersEachSide = 150;
  static const RE2 kCodeAfter(R"(^\s*(\(\s*(\d{2,3}|2[ABab])|,?\s*\d{5})\b)");
  const std::u32string_view text = reading.text;
  if (RE2::PartialMatch(text::encode(text.substr(mention.span.end, 12)), kCodeAfter)) return true;
  const size_t begin = mention.span.begin - std::min(mention.span.begin, kCharactersEachSide);
  return !department.empty() &&
         std::ranges::count(text::split_words(text.substr(begin, 2 * kCharactersEachSide)),
                            text::name_key(department), &text::Word::key) > 0;
}

// Whether the post says which namesake it means: by a code, by an area right beside the name, or by
// another place that fits the best candidate.
bool is_settled(const link::Reading& reading, size_t index, const kb::Gazetteer& gazetteer) {
  constexpr size_t kAdjacentTokens = 4;
  constexpr double kNearKm = 120;
  const Mention& mention = reading.mentions[index];
  const PlaceIndex best = mention.candidates[0].place;
  for (const Mention& other : reading.around(mention)) {
    if (!is_linkable(other) || other.key == mention.key || other.candidates[0].probability < 0.5F)
      continue;
    const PlaceIndex place = other.candidates[0].place;
    const Category category = gazetteer.category(place);
    // France holds nearly all of them.
    if (category == Category::kCountry && gazetteer[place].country == "FR") continue;
    if (kb::is_territory(category) && &other == &mention + 1 &&
        other.tokens.begin - mention.tokens.end <= kAdjacentTokens)
      return true;
    if (gazetteer.contains(place, best) || gazetteer.contains(best, place) ||
        (category != Category::kCountry && gazetteer.distance_km(place, best) <= kNearKm))
      return true;
  }
  return has_code(reading, mention, gazetteer[best].department);
}

// The scorer keeps ten candidates and rounds the unlikely ones to nothing, so each town of the name
// gets at least a share of what the towns have together, by its size.
void add_namesakes(Mention& mention, const std::vector<kb::NameMatch>& namesakes,
                   const kb::Gazetteer& gazetteer) {
  constexpr float kLeastShare = 0.02F;
  const auto is_town = [&](PlaceIndex place) { return kb::is_town(gazetteer.category(place)); };
  float towns = 0;
  float top_prominence = 0;
  for (const Candidate& candidate : mention.candidates)
    towns += is_town(candidate.place) && candidate.name ? candidate.probability : 0;
  for (const kb::NameMatch& match : namesakes)
    top_prominence = std::max(top_prominence, gazetteer.prominence(match.place));
  for (const kb::NameMatch& match : namesakes) {
    if (!is_town(match.place)) continue;
    const float share =
        kLeastShare * std::pow(10.0F, (gazetteer.prominence(match.place) - top_prominence) / 2);
    const auto known = std::ranges::find(mention.candidates, match.place, &Candidate::place);
    Candidate& candidate = known != mention.candidates.end()
                               ? *known
                               : mention.candidates.emplace_back(match.place, match);
    candidate.probability = std::max(candidate.probability, towns * share);
  }
}

void shift(Mention& mention, const kb::Catalog& catalog, const Affinity& affinity) {
  // The odds of a namesake at the heart of an event. The cube keeps everyday chatter from counting.
  constexpr double kGain = 1e5;
  constexpr double kLeastFactor = 5;
  Mention shifted = mention;
  add_namesakes(shifted, namesakes_of(mention, catalog), catalog.gazetteer);
  const auto is_rival = [&](const Candidate& c) {
    return c.name && c.name->form <= kb::Form::kHead &&
           kb::is_town(catalog.gazetteer.category(c.place));
  };
  std::vector<double> factors;
  for (const Candidate& candidate : shifted.candidates)
    factors.push_back(is_rival(candidate) ? 1 + kGain * std::pow(affinity(candidate.place), 3) : 1);
  const double top_factor = std::ranges::max(factors);
  if (top_factor < kLeastFactor || std::ranges::count_if(shifted.candidates, is_rival) < 2) return;

  // The towns trade probability among themselves. Whether it is a town at all is for the post to
  // say, so they take from "none of these" only the doubt that their own number caused.
  double towns = 0;
  double others = 0;
  double weighted = 0;
  for (const Candidate& candidate : mention.candidates)
    (is_rival(candidate) ? towns : others) += candidate.probability;
  for (size_t i = 0; i < factors.size(); ++i)
    weighted +=
        is_rival(shifted.candidates[i]) ? factors[i] * shifted.candidates[i].probability : 0;
  if (towns <= others || weighted <= 0) return;
  const double none = std::max(1 - towns - others, 0.0);
  const double freed = none * mention.place_probability() * std::max(1 - towns / weighted, 0.0);
  for (size_t i = 0; i < factors.size(); ++i) {
    float& probability = shifted.candidates[i].probability;
    if (is_rival(shifted.candidates[i]))
      probability *= static_cast<float>(factors[i] / weighted * (towns + freed));
  }
  std::ranges::stable_sort(shifted.candidates, std::greater(), &Candidate::probability);
  shifted.candidates.resize(std::min(shifted.candidates.size(), link::kTopCandidates));
  mention = std::move(shifted);
}

}  // namespace

std::vector<PlaceIndex> sure_places(const link::Reading& reading, const kb::Catalog& catalog) {
  constexpr float kSureProbability = 0.9F;
  constexpr float kClearLead = 2;  // A hundred times the people.
  const kb::Gazetteer& gazetteer = catalog.gazetteer;
  std::vector<PlaceIndex> places;
  for (size_t i = 0; i < reading.mentions.size(); ++i) {
    const Mention& mention = reading.mentions[i];
    if (!is_linkable(mention) || mention.candidates[0].probability < kSureProbability) continue;
    const PlaceIndex best = mention.candidates[0].place;
    if (gazetteer.category(best) == Category::kOther || std::ranges::count(places, best) > 0)
      continue;
    const auto is_rival = [&](const kb::NameMatch& match) {
      return gazetteer.prominence(match.place) > gazetteer.prominence(best) - kClearLead &&
             gazetteer.distance_km(match.place, best) >
                 gazetteer[match.place].radius_km + gazetteer[best].radius_km;
    };
    if (std::ranges::none_of(namesakes_of(mention, catalog), is_rival) ||
        is_settled(reading, i, gazetteer))
      places.push_back(best);
  }
  return places;
}

void settle_namesakes(link::Reading& reading, const kb::Catalog& catalog,
                      const Affinity& affinity) {
  constexpr size_t kMaxShifted = 32;  // Bounds the time that one long post holds its feed.
  std::vector<size_t> open;
  for (size_t i = 0; i < reading.mentions.size() && open.size() < kMaxShifted; ++i) {
    if (is_linkable(reading.mentions[i]) && !is_settled(reading, i, catalog.gazetteer))
      open.push_back(i);
  }
  for (const size_t i : open) shift(reading.mentions[i], catalog, affinity);
}

}  // namespace zouave::feed
