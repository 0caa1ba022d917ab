#pragma once

#include "zouave/link/reading.h"

namespace zouave::link {

/// A row of numbers for each of a mention's candidates. Trained scorers depend on their order.
using Features = std::vector<std::vector<float>>;

/// What the mention, the words beside it and each candidate say for themselves.
Features local_features(const Reading& reading, const Mention& mention,
                        const kb::Gazetteer& gazetteer);

/// Appends how each candidate fits the post's other places, as their probabilities now stand.
void add_context_features(const Reading& reading, size_t mention_index,
                          const kb::Gazetteer& gazetteer, Features& features);

/// The few numbers behind the final confidence: the scorer's logit, the tagger's certainty and,
/// where there is one, the cross-encoder's score.
Features confidence_features(const Reading& reading, const Mention& mention);

/// How near a calibrated mention's answer is to changing. It has candidates.
std::vector<float> gate_features(const Mention& mention);

}  // namespace zouave::link
