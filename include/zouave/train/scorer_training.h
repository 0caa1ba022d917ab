#pragma once

#include "zouave/link/pipeline.h"
#include "zouave/train/corpus.h"

namespace zouave::train {

/// Fits the scorer to the pipeline's own mentions and candidates. It learns from the posts that
/// the encoders learned from, varied, and is calibrated on the held-out ones.
link::Scorer train_scorer(const std::vector<LabelledPost>& posts, const link::Pipeline& pipeline,
                          uint64_t seed, size_t threads);

}  // namespace zouave::train
