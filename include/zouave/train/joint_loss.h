#pragma once

#include "zouave/nn/network.h"
#include "zouave/train/lesson.h"

namespace zouave::train {

struct Losses {
  at::Tensor tagging;
  at::Tensor retrieval;
  at::Tensor reranking;
};

/// The three encoders' losses on one lesson, through their shared trunk.
struct JointLoss {
  const nn::Network& network;
  const link::Inputs& inputs;
  const kb::NameIndex& names;
  /// Every place's recent embedding, in which the retriever's own wrong candidates are found. While
  /// it is undefined, wrong candidates come from similar names and the cross-encoder rests.
  at::Tensor place_vectors;

  [[nodiscard]] Losses operator()(Lesson lesson, Random& random) const;
};

}  // namespace zouave::train
