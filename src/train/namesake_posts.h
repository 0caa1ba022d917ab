#pragma once

#include "zouave/train/generator.h"

namespace zouave::train {

/// Posts in which only the context tells a town from its namesakes. Real posts have too few for the
/// scorer to learn that a neighbour or a department outweighs size and habit.
std::vector<LabelledPost> namesake_posts(const Generator& generator, const kb::Gazetteer& gazetteer,
                                         size_t count, Random& random);

}  // namespace zouave::train
