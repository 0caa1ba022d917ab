#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

namespace zouave::nn {

/// Self-attention within each packed sequence. `qkv` is [tokens, 3 * width]; `starts` is that of
/// the Batch. Returns [tokens, width] and supports gradients.
at::Tensor attention(const at::Tensor& qkv, const std::vector<int64_t>& starts, int64_t heads);

/// The same from libtorch's operators, on padded copies. It serves every device but the CPU.
at::Tensor padded_attention(const at::Tensor& qkv, const std::vector<int64_t>& starts,
                            int64_t heads);

}  // namespace zouave::nn
