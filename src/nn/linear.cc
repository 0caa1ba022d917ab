#include "zouave/nn/linear.h"

#include <ATen/ATen.h>

#include "int8_product.h"
#include "int8_rows.h"
#include "zouave/nn/quantize.h"

namespace zouave::nn {
namespace {

at::ScalarType float_type(Precision precision) {
  if (precision == Precision::kBFloat16) return at::kBFloat16;
  return precision == Precision::kFloat16 ? at::kHalf : at::kFloat;
}

class FloatLinear final : public Linear {
 public:
  FloatLinear(const Weights& weights, const std::string& name, const Runtime& runtime,
              Activation activation)
      : name_(name),
        weight_(
            float_matrix(weights, name).to(runtime.torch_device(), float_type(runtime.precision))),
        bias_(tensor_named(weights, name + ".bias").to(weight_.options())),
        activation_(activation),
        observer_(runtime.observer) {}

  [[nodiscard]] at::Tensor apply(const at::Tensor& rows) const override {
    if (observer_) observer_(name_, rows);
    const at::Tensor out = at::linear(rows.to(weight_.scalar_type()), weight_, bias_);
    return activation_ == Activation::kGelu ? at::gelu(out) : out;
  }

 private:
  std::string name_;
  at::Tensor weight_;
  at::Tensor bias_;
  Activation activation_;
  decltype(Runtime::observer) observer_;
};

class Int8Linear final : public Linear {
 public:
  Int8Linear(const QuantizedMatrix& matrix, const at::Tensor& bias, Activation activation)
      : product_(matrix.values.const_data_ptr<int8_t>(), matrix.values.size(0),
                 matrix.values.size(1)),
        input_scales_(matrix.input_scales),
        row_scales_(matrix.row_scales),
        weight_sums_(matrix.values.sum(1, false, at::kInt)),
        bias_(bias.detach().to(at::kFloat)),
        activation_(activation) {
    TORCH_CHECK(input_scales_.numel() == matrix.values.size(1) &&
                    row_scales_.numel() == matrix.values.size(0) &&
                    bias_.numel() == row_scales_.numel(),
                "a layer's tensors disagree in size");
  }

  [[nodiscard]] at::Tensor apply(const at::Tensor& rows) const override {
    TORCH_CHECK(rows.size(1) == input_scales_.numel(), "a layer's input has the wrong width");
    const at::Tensor input = rows.contiguous();
    const int64_t count = input.size(0);
    const at::Tensor out = at::empty({Int8Product::padded_rows(count), bias_.numel()});
    for (int64_t row = 0; row < count; row += Int8Product::kMaxRows) {
      apply_block(input.const_data_ptr<float>() + row * input.size(1),
                  std::min(count - row, Int8Product::kMaxRows),
                  out.data_ptr<float>() + row * out.size(1));
    }
    return out.narrow(0, 0, count);
  }

 private:
  void apply_block(const float* input, int64_t rows, float* out) const {
    const int64_t inputs = input_scales_.numel();
    const auto* input_scales = input_scales_.const_data_ptr<float>();
    const OutputColumns columns{weight_sums_.const_data_ptr<int32_t>(),
                                row_scales_.const_data_ptr<float>(), bias_.const_data_ptr<float>(),
                                bias_.numel()};
    const at::Tensor buffer = at::empty({Int8Product::padded_rows(rows), inputs}, at::kByte);
    auto* levels = buffer.data_ptr<uint8_t>();
    std::array<RowScale, Int8Product::kMaxRows> scales{};
    for (int64_t row = 0; row < rows; ++row) {
      scales[row] = quantize_row(input + row * inputs, input_scales, inputs, top_level_,
                                 levels + row * inputs);
    }
    product_.multiply(levels, buffer.size(0), out);
    for (int64_t row = 0; row < rows; ++row) {
      float* values = out + row * columns.size;
      dequantize_row(values, scales[row], columns, values);
      if (activation_ == Activation::kGelu) gelu_row(values, columns.size);
    }
  }

  Int8Product product_;
  at::Tensor input_scales_;
  at::Tensor row_scales_;
  at::Tensor weight_sums_;
  at::Tensor bias_;
  Activation activation_;
  int32_t top_level_ = Int8Product::top_level();
};

}  // namespace

std::unique_ptr<Linear> make_linear(const Weights& weights, const std::string& name,
                                    const Runtime& runtime, Activation activation) {
  if (runtime.precision != Precision::kInt8) {
    return std::make_unique<FloatLinear>(weights, name, runtime, activation);
  }
  return std::make_unique<Int8Linear>(QuantizedMatrix::read(weights, name),
                                      tensor_named(weights, name + ".bias"), activation);
}

}  // namespace zouave::nn
