#include "zouave/link/tagging.h"

#include <algorithm>
#include <cmath>

namespace zouave::link {
namespace {

constexpr float kImpossible = -1e9F;

bool is_inside(size_t tag) { return tag != kOutsideTag && tag % 2 == 0; }
Label label_of(size_t tag) { return static_cast<Label>((tag - 1) / 2); }

bool may_follow(size_t previous, size_t tag, const text::Token& token) {
  if (token.zone == text::Zone::kUrl) return tag == kOutsideTag;
  if (is_inside(tag)) return previous == tag || previous == tag - 1;
  const bool inside_word = token.joined && token.zone != text::Zone::kHashtag;
  return !inside_word || (tag == kOutsideTag && previous == kOutsideTag);
}

std::vector<size_t> best_tags(std::span<const text::Token> tokens, std::span<const float> scores) {
  std::vector<std::array<uint8_t, kTagCount>> came_from(tokens.size());
  std::array<float, kTagCount> best{};
  std::fill(best.begin() + 1, best.end(), kImpossible);
  for (size_t i = 0; i < tokens.size(); ++i) {
    std::array<float, kTagCount> next{};
    for (size_t tag = 0; tag < kTagCount; ++tag) {
      float top = kImpossible;
      for (size_t previous = 0; previous < kTagCount; ++previous) {
        if (best[previous] <= top || !may_follow(previous, tag, tokens[i])) continue;
        top = best[previous];
        came_from[i][tag] = static_cast<uint8_t>(previous);
      }
      next[tag] = top + scores[i * kTagCount + tag];
    }
    best = next;
  }
  std::vector<size_t> tags(tokens.size());
  auto tag = static_cast<size_t>(std::ranges::max_element(best) - best.begin());
  for (size_t i = tokens.size(); i-- > 0; tag = came_from[i][tag]) tags[i] = tag;
  return tags;
}

Mention describe(std::u32string_view text, const text::Passage& passage,
                 std::span<const float> scores, text::Span tokens, Label label) {
  Mention mention{
      .span = {passage.tokens[tokens.begin].span.begin, passage.tokens[tokens.end - 1].span.end},
      .tokens = tokens,
      .label = label};
  const std::u32string_view written = text.substr(mention.span.begin, mention.span.size());
  mention.text = text::encode(written);
  for (const text::Word& word : text::split_words(text::clean(written).text))
    mention.key += word.key;
  for (size_t place_label = 0; place_label < mention.place_probabilities.size(); ++place_label) {
    const size_t tag = begin_tag(static_cast<Label>(place_label));
    for (size_t i = tokens.begin; i < tokens.end; ++i) {
      const float probability =
          std::exp(scores[i * kTagCount + tag]) + std::exp(scores[i * kTagCount + tag + 1]);
      mention.place_probabilities[place_label] += probability / static_cast<float>(tokens.size());
    }
  }
  return mention;
}

}  // namespace

std::vector<Mention> decode_mentions(std::u32string_view text, const text::Passage& passage,
                                     std::span<const float> tag_scores) {
  const std::vector<size_t> tags = best_tags(passage.tokens, tag_scores);
  std::vector<Mention> mentions;
  for (size_t begin = 0; begin < tags.size(); ++begin) {
    if (tags[begin] == kOutsideTag || is_inside(tags[begin])) continue;
    size_t end = begin + 1;
    while (end < tags.size() && is_inside(tags[end])) ++end;
    Mention mention = describe(text, passage, tag_scores, {begin, end}, label_of(tags[begin]));
    if (!mention.key.empty()) mentions.push_back(std::move(mention));
  }
  return mentions;
}

}  // namespace zouave::link
