#include "int8_linear.h"

#include <ATen/ATen.h>

#include <array>

#include "int8_product.h"
#include "int8_rows.h"
#include "zouave/nn/quantize.h"

namespace zouave::nn {
namespace {

// Rows that are rounded for a product.
struct Levels {
  Levels(int64_t count, int64_t width)
      : rows(count), values(at::empty({Int8Product::padded_rows(count), width}, at::kByte)) {}

  int64_t rows;
  at::Tensor values;
  std::array<RowScale, Int8Product::kMaxRows> scales{};
};

class Int8Linear final : public Linear {
 public:
  Int8Linear(const QuantizedMatrix& matrix, const at::Tensor& bias, Activation activation)
      : product_(matrix.values.const_data_ptr<int8_t>(), matrix.values.size(0),
                 matrix.values.size(1)),
        input_scales_(values_of(matrix.input_scales)),
        row_scales_(values_of(matrix.row_scales)),
        bias_(values_of(bias.detach().to(at::kFloat))),
        activation_(activation) {
    TORCH_CHECK(inputs() == matrix.values.size(1) && outputs() == matrix.values.size(0) &&
                    bias_.size() == row_scales_.size(),
                "a layer's tensors disagree in size");
    const std::vector<uint8_t> ones(Int8Product::padded_rows(1) * inputs(), 1);
    weight_sums_.resize(Int8Product::padded_rows(1) * outputs());
    product_.multiply(ones.data(), Int8Product::padded_rows(1), weight_sums_.data());
  }

  [[nodiscard]] at::Tensor apply(const at::Tensor& rows) const override {
    return run(rows, nullptr, nullptr);
  }

  [[nodiscard]] at::Tensor apply_to_residual(const at::Tensor& rows, const Residual& residual,
                                             const Linear* before) const override {
    TORCH_CHECK(residual.rows.is_contiguous() && residual.rows.size(1) == outputs() &&
                    residual.norm.weight.numel() == outputs() &&
                    residual.norm.bias.numel() == outputs(),
                "a layer's output has the wrong width");
    return run(rows, before != nullptr ? &dynamic_cast<const Int8Linear&>(*before) : nullptr,
               &residual);
  }

 private:
  [[nodiscard]] int64_t inputs() const { return std::ssize(input_scales_); }
  [[nodiscard]] int64_t outputs() const { return std::ssize(bias_); }

  void round(const float* values, int64_t row, Levels& levels) const {
    levels.scales[row] =
        quantize_row(values, input_scales_.data(), inputs(), top_level_,
                     static_cast<uint8_t*>(levels.values.data_ptr()) + row * inputs());
  }

  // Leaves the sums in `out`.
  void multiply(const Levels& levels, float* out) const {
    product_.multiply(levels.values.const_data_ptr<uint8_t>(), levels.values.size(0), out);
  }

  void finish(const float* sums, RowScale scale, float* out) const {
    const OutputColumns columns{weight_sums_.data(), row_scales_.data(), bias_.data(), outputs()};
    (activation_ == Activation::kGelu ? dequantize_row_with_gelu : dequantize_row)(sums, scale,
                                                                                   columns, out);
  }

  // This layer's input for a block of rows, which go through `before` if there is one.
  [[nodiscard]] Levels levels_for(const float* rows, int64_t count,
                                  const Int8Linear* before) const {
    Levels levels(count, inputs());
    if (before == nullptr) {
      for (int64_t row = 0; row < count; ++row) round(rows + row * inputs(), row, levels);
      return levels;
    }
    const Levels earlier = before->levels_for(rows, count, nullptr);
    const at::Tensor buffer = at::empty({earlier.values.size(0) + 1, inputs()});
    auto* values = buffer.data_ptr<float>();
    before->multiply(earlier, values + inputs());
    for (int64_t row = 0; row < count; ++row) {
      before->finish(values + (row + 1) * inputs(), earlier.scales[row], values);
      round(values, row, levels);
    }
    return levels;
  }

  [[nodiscard]] at::Tensor run(const at::Tensor& rows, const Int8Linear* before,
                               const Residual* residual) const {
    TORCH_CHECK(before != nullptr
                    ? rows.size(1) == before->inputs() && before->outputs() == inputs()
                    : rows.size(1) == inputs(),
                "a layer's input has the wrong width");
    const at::Tensor input = rows.contiguous();
    const int64_t count = input.size(0);
    const at::Tensor out = at::empty({count + Int8Product::kMaxPadding, outputs()});
    const int64_t blocks = count / Int8Product::kMaxRows + 1;
    const int64_t block_rows = Int8Product::padded_rows((count + blocks - 1) / blocks);
    for (int64_t first = 0; first < count; first += block_rows) {
      const Levels levels = levels_for(input.const_data_ptr<float>() + first * input.size(1),
                                       std::min(count - first, block_rows), before);
      float* values = out.data_ptr<float>() + first * outputs();
      multiply(levels, values);
      for (int64_t row = 0; row < levels.rows; ++row, values += outputs()) {
        finish(values, levels.scales[row], values);
        if (residual == nullptr) continue;
        const Norm& norm = residual->norm;
        add_and_normalize_row(residual->rows.const_data_ptr<float>() + (first + row) * outputs(),
                              {norm.weight.const_data_ptr<float>(),
                               norm.bias.const_data_ptr<float>(), static_cast<float>(norm.epsilon)},
                              outputs(), values);
      }
    }
    return out.narrow(0, 0, count);
  }

  Int8Product product_;
  std::vector<float> input_scales_;
  std::vector<float> row_scales_;
  std::vector<float> bias_;
  std::vector<int32_t> weight_sums_;
  Activation activation_;
  int32_t top_level_ = Int8Product::top_level();
};

}  // namespace

std::unique_ptr<Linear> make_int8_linear(const Weights& weights, const std::string& name,
                                         Activation activation) {
  return std::make_unique<Int8Linear>(QuantizedMatrix::read(weights, name),
                                      tensor_named(weights, name + ".bias"), activation);
}

}  // namespace zouave::nn
