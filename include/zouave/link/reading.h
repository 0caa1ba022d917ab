#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "zouave/kb/name_index.h"
#include "zouave/link/label.h"
#include "zouave/text/tokenizer.h"

namespace zouave::link {

/// How many candidates the dense search returns, and the cross-encoder reads at most.
constexpr size_t kTopCandidates = 10;

/// As if a wrong pin cost three times as much as a missing one.
constexpr float kDefaultMinConfidence = 0.75F;

/// How often training posts meant a place by a name, and how often they did not.
struct Uses {
  int64_t meant = 0;
  int64_t not_meant = 0;
};

struct Candidate {
  kb::PlaceIndex place = 0;
  std::optional<kb::NameMatch> name;  ///< How the mention spells it, if it does.
  std::optional<size_t> dense_rank;   ///< If FAISS returned it.
  float similarity = 0;
  Uses uses;
  std::optional<float> pair_score;  ///< If the cross-encoder read it.
  float context_logit = 0;          ///< The scorer's opinion before reranking and calibration.
  float probability = 0;
};

struct Concept {
  std::string wikidata_id;
  std::string name;
};

struct Mention {
  text::Span span;  ///< Code points of the caller's text.
  text::Span tokens;
  Label label = Label::kGeoloc;
  std::string text;
  std::string key;  ///< The folded words.
  /// The tagger's probability for each of the three place labels.
  std::array<float, 3> place_probabilities{};
  float boundary_probability = 0;  ///< The tagger's, that the mention begins and ends right there.
  std::vector<Candidate> candidates;     ///< Best first.
  std::optional<kb::PlaceIndex> place;   ///< The first candidate, if it is trusted.
  std::optional<kb::PlaceIndex> within;  ///< The town of a street or a site that has no place.
  std::optional<Concept> hazard;

  [[nodiscard]] float place_probability() const {
    return place_probabilities[0] + place_probabilities[1] + place_probabilities[2];
  }
};

/// What the pipeline makes of one post.
struct Reading {
  std::string error;  ///< If not empty, the rest is.
  std::u32string text;
  text::Passage passage;
  std::vector<Mention> mentions;

  /// A mention with its neighbours. Only those bear on it, so that a long post costs in proportion
  /// to its length.
  [[nodiscard]] std::span<const Mention> around(const Mention& mention) const {
    constexpr size_t kMentionsEachSide = 8;
    const auto index = static_cast<size_t>(&mention - mentions.data());
    const size_t first = index - std::min(index, kMentionsEachSide);
    return std::span(mentions).subspan(
        first, std::min(index + kMentionsEachSide + 1, mentions.size()) - first);
  }
};

}  // namespace zouave::link
