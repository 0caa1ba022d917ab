#include "zouave/nn/quantize.h"

#include <ATen/ATen.h>

namespace zouave::nn {
namespace {

constexpr double kTiny = 1e-6;
constexpr int64_t kWordGroupSize = 16;
constexpr double kNibbleCentre = 7.5;

}  // namespace

QuantizedMatrix QuantizedMatrix::from(const at::Tensor& matrix, const at::Tensor& input_peaks) {
  // Never boost a quiet channel: it may be loud on text that calibration did not see.
  const at::Tensor input_scales =
      input_peaks.clamp_min(input_peaks.median().item<double>() + kTiny).rsqrt();
  const at::Tensor scaled = matrix.detach() / input_scales;
  const at::Tensor row_scales = scaled.abs().amax(1).clamp_min(kTiny) / 127;
  return {(scaled / row_scales.unsqueeze(1)).round().to(at::kChar), row_scales, input_scales};
}

QuantizedMatrix QuantizedMatrix::read(const Weights& weights, const std::string& name) {
  const at::Tensor values = tensor_named(weights, name + ".weight");
  if (values.is_floating_point()) return from(values, at::ones({values.size(1)}));
  return {values, tensor_named(weights, name + ".row_scales"),
          tensor_named(weights, name + ".input_scales")};
}

void QuantizedMatrix::write(Weights& weights, const std::string& name) const {
  weights[name + ".weight"] = values;
  weights[name + ".row_scales"] = row_scales;
  weights[name + ".input_scales"] = input_scales;
}

at::Tensor float_matrix(const Weights& weights, const std::string& name) {
  const at::Tensor stored = tensor_named(weights, name + ".weight");
  if (stored.is_floating_point()) return stored.to(at::kFloat);
  const auto matrix = QuantizedMatrix::read(weights, name);
  return matrix.values * matrix.row_scales.unsqueeze(1) * matrix.input_scales;
}

Weights with_float_matrices(const Weights& weights) {
  Weights floats;
  for (const auto& [name, tensor] : weights) {
    if (name.ends_with("_scales")) continue;
    floats[name] = tensor.scalar_type() == at::kChar
                       ? float_matrix(weights, name.substr(0, name.rfind('.')))
                       : tensor;
  }
  return floats;
}

void quantize_word_table(Weights& weights) {
  const at::Tensor table = tensor_named(weights, "words.weight");
  // What all words share moves to the positions, which leaves the 4 bits to what tells them apart.
  const at::Tensor mean = table.mean(0);
  weights["positions.weight"] = tensor_named(weights, "positions.weight") + mean;
  const at::Tensor groups = (table - mean).view({table.size(0), -1, kWordGroupSize});
  const at::Tensor scales =
      (groups.abs().amax(2, true) / kNibbleCentre).clamp_min(kTiny).to(at::kHalf);
  const auto halves =
      (groups / scales + kNibbleCentre).round().clamp(0, 15).to(at::kByte).flatten(1).chunk(2, 1);
  weights["words.weight"] = halves[0] + halves[1] * 16;
  weights["words.scales"] = scales;
}

at::Tensor word_rows(const at::Tensor& table, const at::Tensor& scales, const at::Tensor& ids) {
  const at::Tensor rows = table.index_select(0, ids);
  if (!scales.defined()) return rows.to(at::kFloat);
  return at::cat({rows.bitwise_and(15), rows.bitwise_right_shift(4)}, 1)
      .to(at::kFloat)
      .sub_(kNibbleCentre)
      .view({ids.size(0), -1, kWordGroupSize})
      .mul_(scales.index_select(0, ids).to(at::kFloat))
      .flatten(1);
}

}  // namespace zouave::nn
