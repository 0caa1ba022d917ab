#pragma once

#include "zouave/nn/weights.h"

namespace zouave::nn {

/// A matrix whose element (i, j) is `values(i, j) * row_scales(i) * input_scales(j)`.
struct QuantizedMatrix {
  at::Tensor values;
  at::Tensor row_scales;
  /// Also applied to the inputs before they are rounded. It evens out the few very large input
  /// channels of a transformer, which would otherwise take all of the 8 bits.
  at::Tensor input_scales;

  /// `input_peaks` holds the largest magnitude seen in each input channel.
  static QuantizedMatrix from(const at::Tensor& matrix, const at::Tensor& input_peaks);
  /// Reads `<name>.weight`, rounding it now if it is stored as floats.
  static QuantizedMatrix read(const Weights& weights, const std::string& name);
  void write(Weights& weights, const std::string& name) const;
};

/// Reads `<name>.weight` as fp32, however it is stored.
at::Tensor float_matrix(const Weights& weights, const std::string& name);

/// The weights with each int8 matrix as fp32.
Weights with_float_matrices(const Weights& weights);

/// Replaces the word table by 4-bit values with a scale for every 16.
void quantize_word_table(Weights& weights);

/// Rows of a word table as fp32. `scales` is undefined for a table of floats.
at::Tensor word_rows(const at::Tensor& table, const at::Tensor& scales, const at::Tensor& ids);

}  // namespace zouave::nn
