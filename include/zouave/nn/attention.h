#pragma once

#include <ATen/core/Tensor.h>

namespace zouave::nn {

/// Where packed sequences lie.
struct Sequences {
  at::Tensor starts;  ///< int32, on the rows' device: where each starts, then where the last ends.
  int64_t max_length = 0;
};

/// Self-attention within each sequence. `qkv` is [tokens, 3 * width]. Returns [tokens, width] and
/// supports gradients.
at::Tensor attention(const at::Tensor& qkv, const Sequences& sequences, int64_t heads);

}  // namespace zouave::nn
