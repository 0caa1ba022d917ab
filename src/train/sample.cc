#include "sample.h"

#include <algorithm>
#include <functional>
#include <set>

#include "zouave/base/files.h"

namespace zouave::train {
namespace {

link::Usage usage_in(const Sample& sample, const kb::Gazetteer& gazetteer,
                     const std::function<bool(const LabelledPost&)>& is_counted) {
  link::Usage usage;
  // Most generated posts have no id, and a repeated post counts once.
  std::set<std::string> counted{"", kUncountedId};
  for (size_t i = 0; i < sample.posts.size(); ++i) {
    if (!is_counted(sample.posts[i]) || !counted.insert(sample.posts[i].id).second) continue;
    for (const link::Mention& mention : sample.readings[i].mentions) {
      const auto id = right_id(sample.posts[i], mention);

      for (const link::Candidate& candidate : mention.candidates) {
        const kb::PlaceView place = gazetteer[candidate.place];
        if (id && (candidate.name || place.id == id)) usage.count(mention, place, place.id == id);
      }
    }
  }
  usage.prune();
  return usage;
}

}  // namespace

std::optional<std::string> right_id(const LabelledPost& post, const link::Mention& mention) {
  const auto gold = std::ranges::find_if(post.mentions, [&](const GoldMention& each) {
    return link::is_place(each.label) && each.span.overlaps(mention.span);
  });
  return gold == post.mentions.end() ? "" : gold->entity;
}

void drop_tagging_errors(Sample& sample) {
  for (size_t i = 0; i < sample.posts.size(); ++i) {
    std::erase_if(sample.readings[i].mentions, [&](const link::Mention& mention) {
      return std::ranges::none_of(sample.posts[i].mentions, [&](const GoldMention& gold) {
        return link::is_place(gold.label) &&
               (gold.span == mention.span ||
                (gold.is_linked() && gold.span.overlaps(mention.span)));
      });
    });
  }
}

link::Usage learn_usage(Sample& sample, const kb::Gazetteer& gazetteer) {
  constexpr size_t kFolds = 3;
  const auto fold_of = [](const LabelledPost& post) {
    return static_cast<size_t>(sha256(post.id)[0]) % kFolds;
  };
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const link::Usage usage = usage_in(
        sample, gazetteer, [&](const LabelledPost& post) { return fold_of(post) != fold; });
    for (size_t i = 0; i < sample.posts.size(); ++i) {
      // A fifth of the posts learn to do without, as they must with another gazetteer.
      const bool is_real = !sample.posts[i].id.empty();
      if (is_real && i % 5 != 0 && fold_of(sample.posts[i]) == fold)
        usage.recall(sample.readings[i], gazetteer);
    }
  }
  return usage_in(sample, gazetteer, [](const LabelledPost&) { return true; });
}

}  // namespace zouave::train
