#include <algorithm>

#include "sample.h"

namespace zouave::train {
namespace {

constexpr float kSmallPlaceProminence = 3.7F;

class Variation {
 public:
  Variation(const kb::Gazetteer& gazetteer, Random& random)
      : gazetteer_(gazetteer), random_(random) {
    for (kb::PlaceIndex place = 0; place < gazetteer.size(); ++place)
      places_.push_back(kb::copy_of(gazetteer[place]));
  }

  void vary(const LabelledPost& post, GoldMention& gold, link::Mention& mention) {
    const auto place = gazetteer_.find(gold.entity.value_or(""));
    const bool is_small = place && gazetteer_.prominence(*place) <= kSmallPlaceProminence;
    if (is_small && random_.chance(0.03)) {
      std::erase_if(mention.candidates,
                    [&](const link::Candidate& candidate) { return candidate.place == *place; });
    } else if (gold.entity == "" && random_.chance(0.15)) {
      add_own_place(post, gold, mention);
    } else if (random_.chance(0.1)) {
      strip_candidates(gold, mention);
    }
    // The encoders know the training posts by heart, and their similarity is less telling
    // elsewhere.
    if (random_.chance(0.3)) {
      const auto fade = static_cast<float>(random_.below(50)) / 100;
      for (link::Candidate& candidate : mention.candidates) {
        candidate.similarity +=
            fade * (static_cast<float>(random_.below(60)) / 100 - candidate.similarity);
      }
    }
  }

  kb::Gazetteer finish() { return kb::Gazetteer(places_); }

 private:
  kb::PlaceIndex add_bare_place(std::string_view name, const kb::PlaceView& point) {
    places_.push_back({.id = "own:" + std::to_string(places_.size()),
                       .name = std::string(name),
                       .latitude = point.latitude,
                       .longitude = point.longitude});
    return static_cast<kb::PlaceIndex>(places_.size() - 1);
  }

  // A street or a site is in the town that the post names; its namesake elsewhere is not the
  // answer.
  void add_own_place(const LabelledPost& post, GoldMention& gold, link::Mention& mention) {
    std::optional<kb::PlaceIndex> town;
    for (const GoldMention& other : post.mentions) {
      const auto place = gazetteer_.find(other.entity.value_or(""));
      if (place && (!town || gazetteer_.category(*place) == kb::Category::kCommune)) town = place;
    }
    const bool is_elsewhere =
        town && gazetteer_.category(*town) == kb::Category::kCommune && random_.chance(0.4);
    const auto point = town && !is_elsewhere
                           ? *town
                           : static_cast<kb::PlaceIndex>(random_.below(gazetteer_.size()));
    const kb::PlaceIndex place = add_bare_place(mention.text, gazetteer_[point]);
    mention.candidates.push_back(
        {.place = place,
         .name = kb::NameMatch{place},
         .similarity = 0.3F + static_cast<float>(random_.below(60)) / 100});
    if (!is_elsewhere) gold.entity = places_[place].id;
  }

  void strip_candidates(GoldMention& gold, link::Mention& mention) {
    for (link::Candidate& candidate : mention.candidates) {
      const kb::PlaceView place = gazetteer_[candidate.place];
      const bool is_right = gold.entity == place.id;
      const bool is_namesake = candidate.name && candidate.name->form <= kb::Form::kAlias;
      if (is_right ? !candidate.name : is_namesake || random_.chance(0.5)) continue;
      candidate.place = add_bare_place(place.name, place);
      candidate.uses = {};
      if (is_right) gold.entity = places_.back().id;
    }
  }

  const kb::Gazetteer& gazetteer_;
  Random& random_;
  std::vector<kb::Place> places_;
};

}  // namespace

kb::Gazetteer vary_gazetteer(Sample& sample, const kb::Gazetteer& gazetteer, Random& random) {
  Variation variation(gazetteer, random);
  for (size_t i = 0; i < sample.posts.size(); ++i) {
    LabelledPost& post = sample.posts[i];
    for (link::Mention& mention : sample.readings[i].mentions) {
      const auto gold = std::ranges::find(post.mentions, mention.span, &GoldMention::span);
      if (gold != post.mentions.end()) variation.vary(post, *gold, mention);
    }
  }
  return variation.finish();
}

}  // namespace zouave::train
