#pragma once

#include <optional>
#include <string>
#include <vector>

#include "zouave/kb/name_index.h"
#include "zouave/link/label.h"
#include "zouave/text/tokenizer.h"

namespace zouave::link {

/// How many candidates the dense search returns, and the cross-encoder reads at most.
constexpr size_t kTopCandidates = 10;

struct Candidate {
  kb::PlaceIndex place = 0;
  std::optional<kb::NameMatch> name;  ///< How the mention spells it, if it does.
  std::optional<size_t> dense_rank;   ///< If FAISS returned it.
  float similarity = 0;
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
  std::vector<Candidate> candidates;    ///< Best first.
  std::optional<kb::PlaceIndex> place;  ///< The first candidate, if it is trusted.
  std::optional<Concept> hazard;
};

/// What the pipeline makes of one post.
struct Reading {
  std::string error;  ///< If not empty, the rest is.
  std::u32string text;
  text::Passage passage;
  std::vector<Mention> mentions;
};

}  // namespace zouave::link
