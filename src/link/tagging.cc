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

text::Span tokens_of(const text::Passage& passage, text::Span words) {
  return passage.tokens_in(
      {passage.words[words.begin].span.begin, passage.words[words.end - 1].span.end});
}

void set_tags(text::Span tokens, Label label, std::vector<size_t>& tags) {
  for (size_t i = tokens.begin; i < tokens.end; ++i)
    tags[i] = i == tokens.begin ? begin_tag(label) : inside_tag(label);
}

// "gymnase Perce-Neige", written out in full, is the gazetteer's place whatever the tagger thinks.
bool is_local_name(const text::Passage& passage, const kb::NameRun& name) {
  return name.category == kb::Category::kOther && name.words.size() > 1 &&
         kb::locality_of(passage.words[name.words.begin].key) != kb::Locality::kNone;
}

// A place that begins a longer known name takes all of it: "Terre-Neuve et Labrador" is one place.
void complete_names(const text::Passage& passage, std::span<const kb::NameRun> names,
                    std::vector<size_t>& tags) {
  const auto is_continued = [&](text::Span tokens) {
    return tokens.end < tags.size() && is_inside(tags[tokens.end]);
  };
  const auto is_url = [](const text::Token& each) { return each.zone == text::Zone::kUrl; };
  for (size_t i = 0; i < names.size(); ++i) {
    const kb::NameRun& name = names[i];
    const bool is_local = is_local_name(passage, name);
    if (name.best.form > (is_local ? kb::Form::kAlias : kb::Form::kNoArticle) ||
        name.best.word_count != name.words.size())
      continue;
    const text::Span tokens = tokens_of(passage, name.words);
    if (tokens.begin >= tokens.end || is_inside(tags[tokens.begin]) ||
        std::ranges::any_of(std::span(passage.tokens).subspan(tokens.begin, tokens.size()), is_url))
      continue;
    // "gymnase Perce-Neige d'Alès" is a place and its town.
    if (is_local && is_continued(tokens) && i + 1 < names.size() &&
        kb::is_town(names[i + 1].category) && names[i + 1].words.begin == name.words.end + 1) {
      if (const text::Span town = tokens_of(passage, names[i + 1].words); !is_continued(town)) {
        for (size_t token = tokens.end; token < town.begin; ++token) tags[token] = kOutsideTag;
        set_tags(town, Label::kGeoloc, tags);
      }
    }
    if (is_continued(tokens)) continue;
    if (is_local) {
      const bool is_street = kb::is_street_word(passage.words[name.words.begin].key);
      set_tags(tokens, is_street ? Label::kTransport : Label::kFacility, tags);
    } else if (tags[tokens.begin] != kOutsideTag && is_place(label_of(tags[tokens.begin]))) {
      set_tags(tokens, label_of(tags[tokens.begin]), tags);
    }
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
