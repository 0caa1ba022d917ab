#pragma once

#include <functional>

#include "zouave/nn/tokens.h"

namespace zouave::nn {

using Forward = std::function<at::Tensor(const Tokens&)>;
using BatchForward = std::function<at::Tensor(const Batch&)>;

/// Records `forward` as CUDA graphs, one for each of a few batch sizes, and returns what replays
/// them: one launch in place of about a hundred. That is thread-safe, has no gradients, and gives
/// each thread that calls it a stream of its own, so that one's copies overlap another's products.
BatchForward record_cuda_graphs(Forward forward);

}  // namespace zouave::nn
