// Posts are a few dozen tokens long. At that size a library call for each head costs more than
// its arithmetic, and padding to one shape would make a post's answer depend on its batch.
#include "attention_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "exponential.h"
#include "zouave/base/simd.h"

// NOLINTBEGIN(modernize-avoid-c-arrays): as a template's argument, a type loses its vector_size.
namespace zouave::nn {
namespace {

struct Matrix {
  const float* data;
  int64_t row_stride;
  int64_t column_stride = 1;

  [[nodiscard]] Matrix transposed() const { return {data, column_stride, row_stride}; }
};

struct Extents {
  int64_t rows;
  int64_t depth;
  int64_t columns;  ///< A multiple of the lanes.
};

// The work on one sequence, a head at a time. Scores have a row for each key and a column for each
// query, so that the softmax runs down whole vectors.
template <int64_t kLanes>
class Heads {
 public:
  explicit Heads(AttentionShape shape)
      : length_(shape.length),
        padded_((length_ + kLanes - 1) / kLanes * kLanes),
        head_width_(shape.head_width),
        width_(shape.heads * head_width_),
        scale_(1 / std::sqrt(static_cast<float>(head_width_))),
        weights_(length_ * padded_),
        columns_(head_width_ * padded_) {}

  void forward(const float* qkv, float* out) {
    // The heads read slices that lie a page apart, where the CPU does not look ahead.
    constexpr int64_t kPerLine = 16;
    for (int64_t i = 0; i < 3 * width_ * length_; i += kPerLine) __builtin_prefetch(qkv + i, 0, 2);
    for (int64_t head = 0; head < width_; head += head_width_) {
      compute_weights(qkv + head);
      mix(Matrix{weights_.data(), padded_}.transposed(), {qkv + 2 * width_ + head, 3 * width_},
          out + head, width_);
    }
  }

  void backward(const float* qkv, const float* out_gradient, float* qkv_gradient) {
    const int64_t stride = 3 * width_;
    std::vector<float> gradient(weights_.size());
    const Matrix scores{gradient.data(), padded_};
    for (int64_t head = 0; head < width_; head += head_width_) {
      const Matrix upstream{out_gradient + head, width_};
      compute_weights(qkv + head);
      mix({weights_.data(), padded_}, upstream, qkv_gradient + 2 * width_ + head, stride);
      compare({qkv + 2 * width_ + head, stride}, upstream, gradient);
      for (int64_t column = 0; column < padded_; column += kLanes) {
        std::array<float, kLanes> means{};
        down(column, [&](int64_t at, int64_t lane) { means[lane] += weights_[at] * gradient[at]; });
        down(column, [&](int64_t at, int64_t lane) {
          gradient[at] = weights_[at] * (gradient[at] - means[lane]) * scale_;
        });
      }
      mix(scores.transposed(), {qkv + width_ + head, stride}, qkv_gradient + head, stride);
      mix(scores, {qkv + head, stride}, qkv_gradient + width_ + head, stride);
    }
  }

 private:
  using Lanes [[gnu::vector_size(kLanes * sizeof(float))]] = float;
  static constexpr int64_t kTileRows = 6;
  static constexpr int64_t kMaxTileVectors = kLanes == 16 ? 4 : 2;  // What the registers hold.

  template <int64_t kVectors>
  static void multiply_columns(Matrix left, Matrix right, Extents extents, float* out,
                               int64_t out_stride) {
    for (int64_t row = 0; row < extents.rows; row += kTileRows) {
      // The last tile repeats the last row instead of running short.
      std::array<int64_t, kTileRows> rows{};
      for (int64_t r = 0; r < kTileRows; ++r) rows[r] = std::min(row + r, extents.rows - 1);
      Lanes sums[kTileRows][kVectors] = {};
      for (int64_t k = 0; k < extents.depth; ++k) {
        Lanes values[kVectors];
#pragma GCC unroll 4
        for (int64_t v = 0; v < kVectors; ++v)
          std::memcpy(&values[v], right.data + k * right.row_stride + v * kLanes, sizeof(Lanes));
#pragma GCC unroll 6
        for (int64_t r = 0; r < kTileRows; ++r) {
          const float factor = left.data[rows[r] * left.row_stride + k * left.column_stride];
#pragma GCC unroll 4
          for (int64_t v = 0; v < kVectors; ++v) sums[r][v] += factor * values[v];
        }
      }
#pragma GCC unroll 6
      for (int64_t r = 0; r < kTileRows; ++r) {
#pragma GCC unroll 4
        for (int64_t v = 0; v < kVectors; ++v) {
          const Lanes sum = sums[r][v];
          std::memcpy(out + rows[r] * out_stride + v * kLanes, &sum, sizeof sum);
        }
      }
    }
  }

  template <int64_t kVectors = kMaxTileVectors>
  static void multiply(Matrix left, Matrix right, Extents extents, float* out, int64_t out_stride) {
    constexpr int64_t kColumns = kVectors * kLanes;
    for (; extents.columns >= kColumns;
         extents.columns -= kColumns, right.data += kColumns, out += kColumns)
      multiply_columns<kVectors>(left, right, extents, out, out_stride);
    if constexpr (kVectors > 1) multiply<kVectors - 1>(left, right, extents, out, out_stride);
  }

  // Interleaving the two halves of a square, once for each bit of its side, transposes it.
  template <int64_t... kLane>
  static void transpose(Lanes (&square)[kLanes], std::integer_sequence<int64_t, kLane...>) {
#pragma GCC unroll 4
    for (int64_t bit = 1; bit < kLanes; bit *= 2) {
      Lanes next[kLanes];
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes / 2; ++i) {
        const Lanes upper = square[i];
        const Lanes lower = square[i + kLanes / 2];
        next[2 * i] = __builtin_shufflevector(upper, lower, (kLane / 2 + kLane % 2 * kLanes)...);
        next[2 * i + 1] =
            __builtin_shufflevector(upper, lower, (kLanes / 2 + kLane / 2 + kLane % 2 * kLanes)...);
      }
#pragma GCC unroll 16
      for (int64_t i = 0; i < kLanes; ++i) square[i] = next[i];
    }
  }

  // out = left * transpose(right), both being a head's slice of their rows.
  void compare(Matrix left, Matrix right, std::vector<float>& out) {
    for (int64_t token = 0; token < padded_; token += kLanes) {
      for (int64_t first = 0; first < head_width_; first += kLanes) {
        Lanes square[kLanes];
#pragma GCC unroll 16
        for (int64_t i = 0; i < kLanes; ++i)
          std::memcpy(&square[i],
                      right.data + std::min(token + i, length_ - 1) * right.row_stride + first,
                      sizeof(Lanes));
        transpose(square, std::make_integer_sequence<int64_t, kLanes>());
#pragma GCC unroll 16
        for (int64_t i = 0; i < kLanes; ++i)
          std::memcpy(&columns_[(first + i) * padded_ + token], &square[i], sizeof(Lanes));
      }
    }
    multiply(left, {columns_.data(), padded_}, {length_, head_width_, padded_}, out.data(),
             padded_);
  }

  void mix(Matrix square, Matrix rows, float* out, int64_t out_stride) const {
    multiply(square, rows, {length_, length_, head_width_}, out, out_stride);
  }

  // Visits one vector of columns of the scores, row by row.
  void down(int64_t column, auto visit) const {
    const int64_t step = padded_;
    for (int64_t at = column, end = length_ * step; at < end; at += step) {
#pragma omp simd simdlen(kLanes)
      for (int64_t lane = 0; lane < kLanes; ++lane) visit(at + lane, lane);
    }
  }

  void compute_weights(const float* queries) {
    compare({queries + width_, 3 * width_}, {queries, 3 * width_}, weights_);
    float* scores = weights_.data();
    const float scale = scale_;
    for (int64_t column = 0; column < padded_; column += kLanes) {
      std::array<float, kLanes> peaks{};
      std::array<float, kLanes> sums{};
      peaks.fill(-INFINITY);
      down(column, [&](int64_t at, int64_t lane) {
        peaks[lane] = scores[at] > peaks[lane] ? scores[at] : peaks[lane];
      });
      down(column, [&](int64_t at, int64_t lane) {
        sums[lane] += scores[at] = exp_negative((scores[at] - peaks[lane]) * scale);
      });
      for (float& sum : sums) sum = 1 / sum;
      down(column, [&](int64_t at, int64_t lane) {
        scores[at] = scores[at] < 1e-20F ? 0 : scores[at] * sums[lane];
      });
    }
  }

  int64_t length_;
  int64_t padded_;
  int64_t head_width_;
  int64_t width_;
  float scale_;
  std::vector<float> weights_;
  std::vector<float> columns_;
};

bool has_wide_vectors() { return __builtin_cpu_supports("avx512f"); }

}  // namespace

ZOUAVE_FOR_EACH_CPU void attend(const float* qkv, AttentionShape shape, float* out) {
  has_wide_vectors() ? Heads<16>(shape).forward(qkv, out) : Heads<8>(shape).forward(qkv, out);
}

ZOUAVE_FOR_EACH_CPU void attend_backward(const float* qkv, const float* out_gradient,
                                         AttentionShape shape, float* qkv_gradient) {
  // Training spends little here, so one width serves every CPU, and both widths are always tested.
  Heads<8>(shape).backward(qkv, out_gradient, qkv_gradient);
}

}  // namespace zouave::nn
// NOLINTEND(modernize-avoid-c-arrays)
