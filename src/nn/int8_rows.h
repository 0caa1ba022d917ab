#pragma once

#include <cstdint>

namespace zouave::nn {

/// A row's values are `step * (level - zero)`.
struct RowScale {
  float step;
  int32_t zero;
};

/// Rounds `row * input_scales` to levels from 0 to `top_level`. Each row has its own scale, so
/// that no post depends on the others in its batch.
RowScale quantize_row(const float* row, const float* input_scales, int64_t size, int32_t top_level,
                      uint8_t* levels);

struct OutputColumns {
  const int32_t* weight_sums;
  const float* scales;
  const float* bias;
  int64_t size;
};

/// Each turns a row of integer sums into the layer's output. `out` may be the memory of `sums`.
void dequantize_row(const void* sums, RowScale scale, OutputColumns columns, float* out);
void dequantize_row_with_gelu(const void* sums, RowScale scale, OutputColumns columns, float* out);

struct NormColumns {
  const float* weight;
  const float* bias;
  float epsilon;
};

/// Replaces `row` by the layer norm of its sum with `residual`.
void add_and_normalize_row(const float* residual, NormColumns norm, int64_t size, float* row);

}  // namespace zouave::nn
