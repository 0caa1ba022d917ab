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

// The probability that a token continues a mention; 0 past the end.
float inside_probability(std::span<const float> scores, size_t token) {
  float probability = 0;
  for (size_t tag = 0; tag < kTagCount && token * kTagCount < scores.size(); ++tag) {
    if (is_inside(tag)) probability += std::exp(scores[token * kTagCount + tag]);
  }
  return std::min(probability, 1.0F);
}

// A place that begins a longer known name takes all of it: "Terre-Neuve et Labrador" is one place.
void complete_names(const text::Passage& passage, std::span<const kb::NameRun> names,
                    std::vector<size_t>& tags) {
  size_t token = 0;
  for (const kb::NameRun& name : names) {
    const auto is_before = [&](size_t word) {
      return token < tags.size() &&
             passage.tokens[token].span.end <= passage.words[word].span.begin;
    };
    while (is_before(name.words.begin)) ++token;
    if (token == tags.size() || name.best.form > kb::Form::kNoArticle ||
        name.best.word_count != name.words.size())
      continue;
    const size_t first_tag = tags[token];
    if (first_tag == kOutsideTag || is_inside(first_tag) || !is_place(label_of(first_tag)))
      continue;
    size_t end = token + 1;
    while (end < tags.size() &&
           passage.tokens[end].span.begin < passage.words[name.words.end - 1].span.end)
      ++end;
    const auto is_url = [](const text::Token& each) { return each.zone == text::Zone::kUrl; };
    if ((end < tags.size() && is_inside(tags[end])) ||
        std::ranges::any_of(std::span(passage.tokens).subspan(token, end - token), is_url))
      continue;
    for (size_t i = token + 1; i < end; ++i) tags[i] = first_tag + 1;
  }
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
  mention.boundary_probability =
      (1 - inside_probability(scores, tokens.begin)) * (1 - inside_probability(scores, tokens.end));
  return mention;
}

}  // namespace

std::vector<Mention> decode_mentions(std::u32string_view text, const text::Passage& passage,
                                     std::span<const float> tag_scores,
                                     std::span<const kb::NameRun> names) {
  std::vector<size_t> tags = best_tags(passage.tokens, tag_scores);
  complete_names(passage, names, tags);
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
