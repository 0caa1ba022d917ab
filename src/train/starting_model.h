#pragma once

#include "zouave/train/base_model.h"
#include "zouave/train/trainer.h"

namespace zouave::train {

/// What training begins with, on its device: `options.from`, or the base model with new heads and
/// a vocabulary cut to the posts and the places.
BaseModel starting_model(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
                         const TrainOptions& options);

}  // namespace zouave::train
