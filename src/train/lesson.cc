#include "zouave/train/lesson.h"

#include <algorithm>
#include <numeric>

#include "zouave/train/spelling.h"

namespace zouave::train {
namespace {

constexpr size_t kMaxTourPlacesPerStep = 32;
constexpr float kGeneratedWeight = 0.3F;

}  // namespace

Curriculum::Curriculum(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
                       const kb::NameIndex& names, const text::Tokenizer& tokenizer, Plan plan,
                       uint64_t seed)
    : posts_(posts),
      gazetteer_(gazetteer),
      names_(names),
      tokenizer_(tokenizer),
      generator_(gazetteer),
      plan_(plan),
      tour_(gazetteer.size()) {
  Random random(seed, UINT32_MAX);
  std::vector<size_t> epoch(posts.size());
  std::ranges::iota(epoch, 0);
  const auto order_posts_until = [&](size_t step) {
    while (post_order_.size() < step * kPostsPerStep) {
      random.shuffle(epoch);
      post_order_.insert(post_order_.end(), epoch.begin(), epoch.end());
    }
  };
  order_posts_until(plan.main_steps);
  std::ranges::iota(tour_, 0);
  random.shuffle(tour_);
  tour_.resize(std::min(tour_.size(), plan.main_steps * kMaxTourPlacesPerStep));
  order_posts_until(plan.total_steps());
}

Lesson Curriculum::lesson(size_t step, Random& random) const {
  Lesson lesson{.is_finishing = step >= plan_.main_steps};
  for (size_t i = step * kPostsPerStep; i < (step + 1) * kPostsPerStep; ++i) {
    const LabelledPost& post = posts_[post_order_[i]];
    add(random.chance(0.35) ? generator_.relocated(post, random) : post, 1, random, lesson);
  }
  add(generator_.trap(random), 1, random, lesson);
  if (lesson.is_finishing) {
    for (int i = 0; i < 2; ++i) {
      add(generator_.lure(random), 1, random, lesson);
      add(generator_.about(generator_.random_town(random).value_or(0), random), 1, random, lesson);
    }
    const auto place = tour_.empty() ? static_cast<kb::PlaceIndex>(random.below(gazetteer_.size()))
                                     : random.pick(tour_);
    add(generator_.about(place, random), kGeneratedWeight, random, lesson);
    return lesson;
  }
  for (size_t i = step * tour_.size() / plan_.main_steps;
       i < (step + 1) * tour_.size() / plan_.main_steps; ++i) {
    add(generator_.about(tour_[i], random), kGeneratedWeight, random, lesson);
    const auto subject = std::ranges::find(lesson.links, tour_[i], &LinkExample::place);
    if (subject == lesson.links.end()) continue;
    lesson.tour.push_back(*subject);
    lesson.links.erase(subject);
  }
  return lesson;
}

void Curriculum::add(const LabelledPost& written, float weight, Random& random,
                     Lesson& lesson) const {
  const LabelledPost post = random.chance(0.25) ? degraded(written, random) : written;
  const text::Passage& passage = lesson.posts.emplace_back(tokenizer_.read(post.text));
  std::vector<int64_t> hints = link::name_hints(passage, names_.scan(passage.words), gazetteer_);
  const size_t first_row = lesson.tags.size();
  lesson.tags.resize(first_row + passage.tokens.size(), link::kOutsideTag);
  lesson.tag_weights.resize(lesson.tags.size(), weight);

  for (const GoldMention& mention : post.mentions) {
    const text::Span tokens = passage.tokens_in(mention.span);
    // Hiding a name's hints teaches the tagger to find places that a gazetteer lacks.
    const bool unknown = link::is_place(mention.label) && random.chance(0.05);
    for (size_t i = tokens.begin; i < tokens.end; ++i) {
      const size_t tag =
          i == tokens.begin ? link::begin_tag(mention.label) : link::inside_tag(mention.label);
      lesson.tags[first_row + i] = static_cast<int64_t>(tag);
      if (unknown) hints[i] = link::hint::kNone;
    }
    if (tokens.size() == 0 || !mention.entity) continue;
    lesson.links.push_back(
        {lesson.posts.size() - 1, tokens, static_cast<int64_t>(first_row),
         gazetteer_.find(mention.entity.value_or("")),
         text::name_key(text::encode(post.text.substr(mention.span.begin, mention.span.size())))});
  }
  link::Inputs(tokenizer_, gazetteer_).add_post(passage, hints, lesson.batch);
}

}  // namespace zouave::train
