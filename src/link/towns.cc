#include "zouave/link/towns.h"

#include <algorithm>

namespace zouave::link {
namespace {

using kb::Category;
using kb::Locality;
using kb::PlaceIndex;

// The towns that a post gives for one mention.
struct Towns {
  std::vector<const Mention*> mentions;
  bool is_beside = false;
};

class Settler {
 public:
  Settler(const Reading& reading, const kb::Catalog& catalog)
      : reading_(reading), names_(catalog.names), gazetteer_(catalog.gazetteer) {}

  void settle(Mention& mention, float min_confidence) const {
    const bool has_local_pin = mention.place && is_local(*mention.place);
    if (mention.place && !has_local_pin) return;
    const Locality locality = kb::locality_of(mention.text);
    if (!has_local_pin && mention.label != Label::kFacility &&
        (!is_place(mention.label) || locality == Locality::kNone))
      return;
    const Towns towns = towns_for(mention);
    if (const auto found = namesake_in(towns, mention);
        found && found->probability >= min_confidence) {
      std::erase_if(mention.candidates,
                    [&](const Candidate& c) { return c.place == found->place; });
      for (Candidate& other : mention.candidates) other.probability *= 1 - found->probability;
      mention.candidates.insert(mention.candidates.begin(), *found);
      mention.candidates.resize(std::min(mention.candidates.size(), kTopCandidates));
      mention.place = found->place;
      return;
    }
    if (has_local_pin && disagrees(*mention.place, mention, towns)) mention.place.reset();
    if (mention.place || towns.mentions.empty() ||
        (!towns.is_beside && locality == Locality::kNone))
      return;
    const auto town = towns.mentions[0]->place;
    if (std::ranges::all_of(towns.mentions, [&](const Mention* m) { return m->place == town; }))
      mention.within = town;
  }

 private:
  [[nodiscard]] bool is_local(PlaceIndex place) const {
    return gazetteer_.category(place) == Category::kOther;
  }

  [[nodiscard]] bool is_town(const Mention& mention) const {
    return mention.place ? kb::is_town(gazetteer_.category(*mention.place))
                         : mention.label == Label::kGeoloc;
  }

  // "rue Victor-Hugo à Nîmes", then "Nîmes, rue Victor-Hugo", then any that are near in the text.
  [[nodiscard]] Towns towns_for(const Mention& mention) const {
    constexpr size_t kMaxGapTokens = 3;

    const std::vector<Mention>& all = reading_.mentions;
    const auto index = static_cast<size_t>(&mention - all.data());
    const auto are_joined = [&](size_t first) {
      const size_t begin = all[first].span.end;
      const auto between = reading_.text.substr(begin, all[first + 1].span.begin - begin);
      return all[first + 1].tokens.begin - all[first].tokens.end <= kMaxGapTokens &&
             between.find_first_of(U".!?;\n") == std::u32string::npos && !between.contains(U" et ");
    };
    if (index + 1 < all.size() && is_town(all[index + 1]) && are_joined(index))
      return {{&all[index + 1]}, true};
    if (index > 0 && is_town(all[index - 1]) && are_joined(index - 1))
      return {{&all[index - 1]}, true};
    Towns towns;
    for (const Mention& other : reading_.around(mention)) {
      if (&other != &mention && is_town(other)) towns.mentions.push_back(&other);
    }
    return towns;
  }

  // The key of the town that the gazetteer puts a place in, or "".
  [[nodiscard]] std::string stated_town(PlaceIndex place) const {
    for (const PlaceIndex ancestor : gazetteer_.ancestors(place)) {
      const Category category = gazetteer_.category(ancestor);
      if (category == Category::kCommune || category == Category::kCity)
        return text::name_key(gazetteer_[ancestor].name);
    }
    return text::name_key(gazetteer_[place].town);
  }

  [[nodiscard]] bool lies_in(PlaceIndex place, const Mention& town) const {
    constexpr double kWidestTownKm = 30;
    constexpr double kMarginKm = 3;
    if (!town.place) {
      const auto is_namesake = [](const Candidate& c) {
        return c.name && c.name->form == kb::Form::kName;
      };
      return std::ranges::none_of(town.candidates, is_namesake) && stated_town(place) == town.key;
    }
    if (gazetteer_.contains(*town.place, place)) return true;
    const double km = gazetteer_.distance_km(place, *town.place);
    if (km > kWidestTownKm) return false;
    const std::string stated = stated_town(place);
    return stated.empty() ? km <= gazetteer_[*town.place].radius_km + kMarginKm
                          : stated.starts_with(text::name_key(gazetteer_[*town.place].name));
  }

  // The one place of the mention's name in its towns, as sure as the town is. Places close together
  // count as one: a street often comes in stretches.
  [[nodiscard]] std::optional<Candidate> namesake_in(const Towns& towns,
                                                     const Mention& mention) const {
    constexpr double kSamePlaceKm = 1.5;
    std::optional<Candidate> found;
    for (const Mention* town : towns.mentions) {
      for (const kb::NameMatch& match : names_.exact(mention.key)) {
        if (match.form > kb::Form::kAlias) break;
        if (!is_local(match.place) || !lies_in(match.place, *town)) continue;
        if (found && gazetteer_.distance_km(found->place, match.place) > kSamePlaceKm)
          return std::nullopt;
        const float probability =
            town->place ? town->candidates[0].probability : town->place_probability();
        if (!found) found = {.place = match.place, .name = match, .probability = probability};
      }
    }
    return found;
  }

  [[nodiscard]] bool disagrees(PlaceIndex place, const Mention& mention, const Towns& towns) const {
    constexpr double kNearbyKm = 30;
    if (std::ranges::any_of(towns.mentions,
                            [&](const Mention* town) { return lies_in(place, *town); }))
      return false;
    if (const std::string town = stated_town(place); !town.empty() && mention.key.ends_with(town))
      return false;  // "église Saint-Paul de Nîmes"
    if (kb::locality_of(mention.text) == Locality::kInEveryTown ||
        kb::is_in_every_town(gazetteer_[place]))
      return true;
    const auto beside = towns.is_beside ? towns.mentions[0]->place : std::nullopt;
    return beside && gazetteer_.distance_km(place, *beside) > kNearbyKm;
  }

  const Reading& reading_;
  const kb::NameIndex& names_;
  const kb::Gazetteer& gazetteer_;
};

}  // namespace

void settle_local_places(Reading& reading, const kb::Catalog& catalog, float min_confidence) {
  const Settler settler(reading, catalog);
  for (Mention& mention : reading.mentions) settler.settle(mention, min_confidence);
}

}  // namespace zouave::link
