#include "int8_rows.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "zouave/base/simd.h"

namespace zouave::nn {
namespace {

// The normal distribution as an odd polynomial: within 2e-4, far under a rounding step.
inline float gelu(float x) {
  const float above = x > -4.0F ? x : -4.0F;
  const float t = above < 4.0F ? above : 4.0F;
  float series = 2.25918115e-08F;
  for (const float term : {-1.58899501e-06F, 4.77667087e-05F, -8.12207145e-04F, 8.76372837e-03F,
                           -6.45542881e-02F, 0.397869915F})
    series = series * (t * t) + term;
  return above * (0.5F + t * series);
}

inline void dequantize(const void* sums, RowScale scale, OutputColumns columns, float* out,
                       auto activation) {
  using Sum [[gnu::may_alias]] = int32_t;
  const Sum* sum = static_cast<const Sum*>(sums);
  const auto convert = [&](int64_t first, int64_t count) {
#pragma omp simd
    for (int64_t i = first; i < first + count; ++i) {
      const auto centred = static_cast<float>(sum[i] - scale.zero * columns.weight_sums[i]);
      out[i] = activation(centred * scale.step * columns.scales[i] + columns.bias[i]);
    }
  };
  // A product's sums outgrow the core's own cache, so those that come next are fetched meanwhile.
  constexpr int64_t kPerLine = 16;
  constexpr int64_t kPerStep = 4 * kPerLine;
  constexpr int64_t kAhead = 1024;
  int64_t first = 0;
  for (; first + kPerStep <= columns.size; first += kPerStep) {
    for (int64_t line = first; line < first + kPerStep; line += kPerLine)
      __builtin_prefetch(sum + line + kAhead);
    convert(first, kPerStep);
  }
  convert(first, columns.size - first);
}

}  // namespace

ZOUAVE_FOR_EACH_CPU RowScale quantize_row(const float* row, const float* input_scales, int64_t size,
                                          int32_t top_level, uint8_t* levels) {
  float low = 0;
  float high = 0;
#pragma omp simd reduction(min : low) reduction(max : high) simdlen(64)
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
  dequantize(sums, scale, columns, out, [](float x) { return x; });
}

ZOUAVE_FOR_EACH_CPU void dequantize_row_with_gelu(const void* sums, RowScale scale,
                                                  OutputColumns columns, float* out) {
  dequantize(sums, scale, columns, out, [](float x) { return gelu(x); });
}

ZOUAVE_FOR_EACH_CPU void add_and_normalize_row(const float* residual, NormColumns norm,
                                               int64_t size, float* row) {
  float sum = 0;
  float squares = 0;
#pragma omp simd reduction(+ : sum, squares)
  for (int64_t i = 0; i < size; ++i) {
    const float value = row[i] += residual[i];
    sum += value;
    squares += value * value;
  }
  const float mean = sum / static_cast<float>(size);
  const float inverse =
      1 /
      std::sqrt(std::max(squares / static_cast<float>(size) - mean * mean, 0.0F) + norm.epsilon);
#pragma omp simd
  for (int64_t i = 0; i < size; ++i)
    row[i] = (row[i] - mean) * inverse * norm.weight[i] + norm.bias[i];
}

}  // namespace zouave::nn
