#include "zouave/link/features.h"

#include <algorithm>
#include <cmath>

namespace zouave::link {
namespace {

using kb::Form;

void add(std::vector<float>& row, auto... values) {
  (row.push_back(static_cast<float>(values)), ...);
}

void add_one_hot(std::vector<float>& row, size_t index, size_t count) {
  for (size_t i = 0; i < count; ++i) add(row, i == index);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

// 0 for a whole name, 1 for part of one, 2 for a near miss, 3 for no match of names.
size_t match_tier(const Candidate& candidate) {
  if (!candidate.name) return 3;
  if (candidate.name->form >= Form::kTypo) return 2;
  return candidate.name->form >= Form::kHead ? 1 : 0;
}

// The word `distance` places before the mention, or "".
std::string_view word_before(const Reading& reading, const Mention& mention, ptrdiff_t distance) {
  const auto& words = reading.passage.words;
  const auto first = std::ranges::partition_point(
      words, [&](const text::Word& word) { return word.span.end <= mention.span.begin; });
  return first - words.begin() >= distance ? std::string_view((first - distance)->key) : "";
}

// "au Teil" agrees with "Le Teil".
bool article_agrees(std::string_view before, std::string_view name) {
  return (name.starts_with("Le ") && is_one_of(before, {"le", "au", "du"})) ||
         (name.starts_with("Les ") && is_one_of(before, {"les", "aux", "des"})) ||
         (name.starts_with("La ") && before == "la") || (name.starts_with("L'") && before == "l");
}

bool has_capitals_nearby(const Reading& reading, const Mention& mention) {
  constexpr size_t kCharactersEachSide = 60;
  const size_t begin = mention.span.begin - std::min(mention.span.begin, kCharactersEachSide);
  return std::ranges::any_of(
      std::u32string_view(reading.text).substr(begin, 2 * kCharactersEachSide), text::is_upper);
}

// The word before the mention and its article.
std::string_view lead_word(const Reading& reading, const Mention& mention) {
  return word_before(reading, mention, kb::is_article(word_before(reading, mention, 1)) ? 2 : 1);
}

// "la crue de Nîmes" is not the name of a building.
bool follows_event(const Reading& reading, const Mention& mention) {
  constexpr size_t kMaxGapTokens = 2;
  if (&mention == reading.mentions.data()) return false;
  const Mention& before = *(&mention - 1);
  return (before.label == Label::kRisknat || before.label == Label::kDamages) &&
         mention.tokens.begin - before.tokens.end <= kMaxGapTokens;
}

std::vector<float> mention_features(const Reading& reading, const Mention& mention) {
  const std::string_view before = word_before(reading, mention, 1);
  const std::string_view lead = lead_word(reading, mention);
  const auto has_tier = [&](size_t tier) {
    return std::ranges::count(mention.candidates, tier, match_tier);
  };

  std::vector<float> row;
  for (const float probability : mention.place_probabilities)
    add(row, probability / std::max(mention.place_probability(), 1e-6F));
  add(row, std::log(mention.key.size()) - 2, mention.key.size() <= 3,
      text::is_lower(reading.text[mention.span.begin]), has_capitals_nearby(reading, mention),
      reading.passage.tokens[mention.tokens.begin].zone == text::Zone::kHashtag);
  add(row, kb::is_article(before), is_one_of(before, {"du", "au"}),
      is_one_of(before, {"les", "aux", "des"}), before == "a", before == "en",
      is_one_of(lead, {"de", "d", "du"}), lead == "dans",
      is_one_of(word_before(reading, mention, 2),
                {"ville", "commune", "village", "maire", "mairie"}),
      is_one_of(word_before(reading, mention, 2),
                {"quartier", "hameau", "station", "plage", "vallee", "massif"}),
      is_one_of(word_before(reading, mention, 2), {"ile", "iles", "archipel"}),
      is_one_of(word_before(reading, mention, 2),
                {"etat", "province", "region", "comte", "departement", "canton"}));
  add(row, has_tier(0) > 0, has_tier(1) > 0, std::log1p(has_tier(0)), std::log1p(has_tier(1)) / 2);
  return row;
}

}  // namespace

Features local_features(const Reading& reading, const Mention& mention,
                        const kb::Gazetteer& gazetteer) {
  constexpr size_t kMaxComparedLetters = 48;
  const std::vector<float> shared = mention_features(reading, mention);
  const std::string written = text::to_lower(mention.text);
  const std::string_view key = std::string_view(mention.key).substr(0, kMaxComparedLetters);
  const std::string_view before = word_before(reading, mention, 1);
  float best_similarity = -1;
  float best_named_similarity = -1;
  std::array<float, 4> best_prominence{};
  for (const Candidate& candidate : mention.candidates) {
    best_similarity = std::max(best_similarity, candidate.similarity);
    if (match_tier(candidate) <= 1)
      best_named_similarity = std::max(best_named_similarity, candidate.similarity);
    float& best = best_prominence[match_tier(candidate)];
    best = std::max(best, gazetteer.prominence(candidate.place));
  }

  Features features;
  for (const Candidate& candidate : mention.candidates) {
    const kb::PlaceView place = gazetteer[candidate.place];
    const float prominence = gazetteer.prominence(candidate.place);
    const std::string name = text::name_key(place.name).substr(0, kMaxComparedLetters);
    const auto letters = static_cast<float>(std::max(name.size(), key.size()));
    std::vector<float>& row = features.emplace_back(shared);
    add_one_hot(row, candidate.name ? static_cast<size_t>(candidate.name->form) : kb::kFormCount,
                kb::kFormCount + 1);
    add_one_hot(row, static_cast<size_t>(gazetteer.category(candidate.place)), kb::kCategoryCount);
    add(row, candidate.name ? std::min<int>(candidate.name->edits, 4) / 2.0 : 0,
        1 - static_cast<float>(kb::edit_distance(key, name)) / letters, key.starts_with(name),
        key.ends_with(name), text::to_lower(place.name) == written,
        article_agrees(before, place.name));
    const auto meant = static_cast<float>(candidate.uses.meant);
    const auto not_meant = static_cast<float>(candidate.uses.not_meant);
    add(row, meant / (meant + not_meant + 1), not_meant / (meant + not_meant + 1));
    // The encoders are less sure of a name that they never saw, so between places that have the
    // name only their order counts.
    const bool is_named = match_tier(candidate) <= 1;
    add(row, is_named ? 0 : 3 * (candidate.similarity - 0.6F),
        5 * (candidate.similarity - (is_named ? best_named_similarity : best_similarity)));
    add(row, (prominence - 4) / 1.5F, (prominence - best_prominence[match_tier(candidate)]) / 1.5F,
        (prominence - std::max(best_prominence[0], best_prominence[1])) / 2, place.country == "FR",
        place.department.size() == 3);
  }
  return features;
}

Features confidence_features(const Reading& reading, const Mention& mention) {
  const float doubt = std::max(1 - mention.place_probability(), 0.0F);
  // The tagger's usual mistakes: the town in "abattoir de Guillestre", and "la côte argentine".
  const bool follows_of =
      is_one_of(lead_word(reading, mention), {"de", "d", "du"}) && !follows_event(reading, mention);
  const bool lacks_capital =
      text::is_lower(reading.text[mention.span.begin]) && has_capitals_nearby(reading, mention);
  // Which candidate it is, and whether it is any, are calibrated apart.
  double odds = 1e-30;
  for (const Candidate& candidate : mention.candidates)
    odds += std::exp(double{candidate.context_logit});
  const double any_logit = std::log(odds);
  Features features;
  for (const Candidate& candidate : mention.candidates) {
    add(features.emplace_back(), candidate.context_logit - any_logit, any_logit / 2,
        2 * std::tanh(any_logit / 4), doubt, std::log(doubt + 1e-3F) / 4,
        1 - mention.boundary_probability, std::log(1.001F - mention.boundary_probability) / 4,
        follows_of, lacks_capital, candidate.pair_score.value_or(0) / 4);
  }
  return features;
}

std::vector<float> gate_features(const Mention& mention) {
  const auto logit = [](float probability) {
    const float bounded = std::clamp(probability, 1e-4F, 1 - 1e-4F);
    return std::log(bounded / (1 - bounded));
  };
  const float margin = logit(mention.candidates[0].probability) - logit(kDefaultMinConfidence);
  return {std::max(margin, 0.0F), std::max(-margin, 0.0F),
          mention.candidates.size() > 1 ? mention.candidates[1].probability : 0};
}

}  // namespace zouave::link
