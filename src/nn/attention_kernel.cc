// Posts are a few dozen tokens long. At that size a library call for each head costs more than
// its arithmetic, and padding to one shape would make a post's answer depend on its batch.
#include "attention_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "simd.h"

namespace zouave::nn {
namespace {

constexpr int64_t kLanes = 16;
constexpr int64_t kTileRows = 6;

struct Matrix {
  const float* data;
  int64_t row_stride;
  int64_t column_stride = 1;

  [[nodiscard]] Matrix transposed() const { return {data, column_stride, row_stride}; }
};

struct Extents {
  int64_t rows;
  int64_t depth;
  int64_t columns;  ///< A multiple of kLanes.
};

inline void multiply(Matrix left, Matrix right, Extents extents, float* out, int64_t out_stride) {
  for (int64_t row = 0; row < extents.rows; row += kTileRows) {
    // The last tile repeats the last row instead of running short.
    std::array<int64_t, kTileRows> rows{};
    for (int64_t r = 0; r < kTileRows; ++r) rows[r] = std::min(row + r, extents.rows - 1);
    for (int64_t column = 0; column < extents.columns; column += kLanes) {
      using Lanes [[gnu::vector_size(kLanes * sizeof(float))]] = float;
      Lanes sums[kTileRows] = {};  // NOLINT(modernize-avoid-c-arrays): templates drop vector_size.
      for (int64_t k = 0; k < extents.depth; ++k) {
        Lanes values;
        std::memcpy(&values, right.data + k * right.row_stride + column, sizeof values);
#pragma GCC unroll 6
        for (int64_t r = 0; r < kTileRows; ++r) {
          sums[r] += left.data[rows[r] * left.row_stride + k * left.column_stride] * values;
        }
      }
#pragma GCC unroll 6
      for (int64_t r = 0; r < kTileRows; ++r) {
        std::memcpy(out + rows[r] * out_stride + column, &sums[r], sizeof(Lanes));
      }
    }
  }
}

// The work on one sequence, a head at a time.
class Heads {
 public:
  explicit Heads(AttentionShape shape)
      : length(shape.length),
        padded((length + kLanes - 1) / kLanes * kLanes),
        head_width(shape.head_width),
        width(shape.heads * head_width),
        scale(1 / std::sqrt(static_cast<float>(head_width))),
        weights(length * padded),
        columns_(head_width * padded) {}

  // out = left * transpose(right), both being a head's slice of their rows.
  void compare(Matrix left, Matrix right, std::vector<float>& out) {
    for (int64_t token = 0; token < length; ++token) {
      const float* row = right.data + token * right.row_stride;
      for (int64_t i = 0; i < head_width; ++i) columns_[i * padded + token] = row[i];
    }
    multiply(left, {columns_.data(), padded}, {length, head_width, padded}, out.data(), padded);
  }

  void mix(Matrix square, Matrix rows, float* out, int64_t out_stride) const {
    multiply(square, rows, {length, length, head_width}, out, out_stride);
  }

  void compute_weights(const float* queries) {
    compare({queries, 3 * width}, {queries + width, 3 * width}, weights);
    for (int64_t token = 0; token < length; ++token) softmax(&weights[token * padded]);
  }

  int64_t length;
  int64_t padded;
  int64_t head_width;
  int64_t width;
  float scale;
  std::vector<float> weights;

 private:
  void softmax(float* row) const {
    const int64_t count = padded;
    const float factor = scale;
    std::fill(row + length, row + count, -1e30F);
    float peak = row[0];
#pragma omp simd reduction(max : peak) simdlen(16)
    for (int64_t i = 0; i < count; ++i) peak = row[i] > peak ? row[i] : peak;
    float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
    for (int64_t i = 0; i < count; ++i) {
      row[i] = exp_negative((row[i] - peak) * factor);
      sum += row[i];
    }
    const float inverse = 1 / sum;
#pragma omp simd simdlen(16)
    for (int64_t i = 0; i < count; ++i) row[i] = row[i] < 1e-20F ? 0 : row[i] * inverse;
  }

  std::vector<float> columns_;
};

}  // namespace

ZOUAVE_FOR_EACH_CPU void attend(const float* qkv, AttentionShape shape, float* out) {
  Heads heads(shape);
  const int64_t width = heads.width;
  for (int64_t head = 0; head < width; head += shape.head_width) {
    heads.compute_weights(qkv + head);
    heads.mix({heads.weights.data(), heads.padded}, {qkv + 2 * width + head, 3 * width}, out + head,
              width);
  }
}

ZOUAVE_FOR_EACH_CPU void attend_backward(const float* qkv, const float* out_gradient,
                                         AttentionShape shape, float* qkv_gradient) {
  Heads heads(shape);
  const int64_t width = heads.width;
  const int64_t stride = 3 * width;
  std::vector<float> gradient(heads.weights.size());
  const Matrix weights{heads.weights.data(), heads.padded};
  const Matrix scores{gradient.data(), heads.padded};
  for (int64_t head = 0; head < width; head += shape.head_width) {
    const Matrix upstream{out_gradient + head, width};
    heads.compute_weights(qkv + head);
    heads.mix(weights.transposed(), upstream, qkv_gradient + 2 * width + head, stride);
    heads.compare(upstream, {qkv + 2 * width + head, stride}, gradient);
    for (int64_t token = 0; token < shape.length; ++token) {
      const float* weight = &heads.weights[token * heads.padded];
      float* row = &gradient[token * heads.padded];
      const int64_t count = heads.padded;
      const float scale = heads.scale;
      float mean = 0;
#pragma omp simd reduction(+ : mean) simdlen(16)
      for (int64_t i = 0; i < count; ++i) mean += weight[i] * row[i];
#pragma omp simd simdlen(16)
      for (int64_t i = 0; i < count; ++i) row[i] = weight[i] * (row[i] - mean) * scale;
    }
    heads.mix(scores, {qkv + width + head, stride}, qkv_gradient + head, stride);
    heads.mix(scores.transposed(), {qkv + head, stride}, qkv_gradient + width + head, stride);
  }
}

}  // namespace zouave::nn
