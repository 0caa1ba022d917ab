#pragma once

#include <cstdint>

namespace zouave::nn {

/// One sequence's rows of queries, keys and values, side by side in a row-major fp32 matrix.
struct AttentionShape {
  int64_t length;
  int64_t heads;
  int64_t head_width;  ///< A multiple of 16.
};

void attend(const float* qkv, AttentionShape shape, float* out);
void attend_backward(const float* qkv, const float* out_gradient, AttentionShape shape,
                     float* qkv_gradient);

}  // namespace zouave::nn
