#pragma once

#include <string>

#include "zouave/link/features.h"
#include "zouave/link/usage.h"

namespace zouave::link {

/// A linear model plus one hidden layer, which may be empty, from a candidate's features to its
/// logit against 0 for "none of these".
struct Perceptron {
  std::vector<float> direct;  ///< A weight for each feature, then the bias.
  std::vector<float> hidden;  ///< [features + 1, units], likewise.
  std::vector<float> output;  ///< [units]

  /// Throws Error if the row has another number of features.
  [[nodiscard]] float logit(const std::vector<float>& row) const;
};

/// Turns candidates into probabilities, and sorts them by it. Thread-safe.
struct Scorer {
  Usage usage;
  Perceptron alone;       ///< Each mention by itself, to learn what the others probably are.
  Perceptron in_context;  ///< Each mention among the others.
  Perceptron calibrated;
  Perceptron reranked;  ///< Replaces `calibrated` where the cross-encoder has run.
  Perceptron gate;      ///< Linear. Whether the cross-encoder would change a mention's answer.

  static Scorer parse(std::string_view safetensors);
  [[nodiscard]] std::string serialize() const;

  /// Sets every candidate's probability from `alone`, and returns each mention's local features in
  /// the candidates' new order.
  std::vector<Features> score_alone(Reading& reading, const kb::Gazetteer& gazetteer) const;
  /// Sets every candidate's `context_logit`, and keeps each mention's kTopCandidates.
  void score_in_context(Reading& reading, const kb::Gazetteer& gazetteer) const;
  /// Sets the final probabilities. If some candidates have a pair score, the others get 0.
  void calibrate(const Reading& reading, Mention& mention) const;
  /// That reranking would give a calibrated mention another answer, at the default confidence.
  [[nodiscard]] float change_probability(const Mention& mention) const;
};

/// How many of a calibrated mention's first candidates are worth reranking.
size_t plausible_count(const Mention& mention);

/// Sets the candidates' probabilities to the softmax of `logits` and 0, and sorts them. Returns
/// the old position of each.
std::vector<size_t> rank_by_logits(const std::vector<float>& logits,
                                   std::vector<Candidate>& candidates);

}  // namespace zouave::link
