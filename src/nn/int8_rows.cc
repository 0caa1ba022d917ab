#include "int8_rows.h"

#include <algorithm>
#include <cmath>

#include "simd.h"

namespace zouave::nn {

ZOUAVE_FOR_EACH_CPU RowScale quantize_row(const float* row, const float* input_scales, int64_t size,
                                          int32_t top_level, uint8_t* levels) {
  float low = 0;
  float high = 0;
#pragma omp simd reduction(min : low) reduction(max : high)
  for (int64_t i = 0; i < size; ++i) {
    const float value = row[i] * input_scales[i];
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  // One level is spare, because the zero point is rounded too.
  const float step = std::max(high - low, 1e-12F) / static_cast<float>(top_level - 1);
  const float inverse = 1 / step;
  const float zero = std::ceil(-low * inverse);
  const float shift = zero + 0.5F;
#pragma omp simd
  for (int64_t i = 0; i < size; ++i) {
    levels[i] =
        static_cast<uint8_t>(static_cast<int32_t>(row[i] * input_scales[i] * inverse + shift));
  }
  return {step, static_cast<int32_t>(zero)};
}

ZOUAVE_FOR_EACH_CPU void dequantize_row(const void* sums, RowScale scale, OutputColumns columns,
                                        float* out) {
  using Sum [[gnu::may_alias]] = int32_t;
  const Sum* sum = static_cast<const Sum*>(sums);
#pragma omp simd
  for (int64_t i = 0; i < columns.size; ++i) {
    const auto centred = static_cast<float>(sum[i] - scale.zero * columns.weight_sums[i]);
    out[i] = centred * scale.step * columns.scales[i] + columns.bias[i];
  }
}

// The normal distribution as a logistic of a polynomial: within 1e-4, far under a rounding step.
ZOUAVE_FOR_EACH_CPU void gelu_row(float* row, int64_t size) {
#pragma omp simd
  for (int64_t i = 0; i < size; ++i) {
    const float x = row[i];
    const float magnitude = std::fabs(x) < 6.0F ? std::fabs(x) : 6.0F;
    const float square = magnitude * magnitude;
    const float tail =
        exp_negative(-magnitude * (1.5950158F + square * (0.0740113F - square * 0.000703F)));
    row[i] = x * (x < 0 ? tail : 1.0F) / (1 + tail);
  }
}

}  // namespace zouave::nn
