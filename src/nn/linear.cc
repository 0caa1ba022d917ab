#include "zouave/nn/linear.h"

#include <ATen/ATen.h>

#include "int8_linear.h"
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
        dropout_(runtime.dropout),
        observer_(runtime.observer) {}

  [[nodiscard]] at::Tensor apply(const at::Tensor& rows) const override {
    if (observer_) observer_(name_, rows);
    const at::Tensor out = at::linear(rows.to(weight_.scalar_type()), weight_, bias_);
    return activation_ == Activation::kGelu ? at::gelu(out) : out;
  }

  [[nodiscard]] at::Tensor apply_to_residual(const at::Tensor& rows, const Residual& residual,
                                             const Linear* before) const override {
    return residual.norm.apply(
        residual.rows + drop(apply(before != nullptr ? before->apply(rows) : rows), dropout_));
  }

 private:
  std::string name_;
  at::Tensor weight_;
  at::Tensor bias_;
  Activation activation_;
  double dropout_;
  decltype(Runtime::observer) observer_;
};

}  // namespace

at::Tensor Norm::apply(const at::Tensor& rows) const {
  return at::layer_norm(rows, {rows.size(1)}, weight, bias, epsilon);
}

at::Tensor drop(const at::Tensor& rows, double share) {
  if (share == 0) return rows;
  // A random byte for each value: at::dropout draws 64 bits for each, on one core.
  const at::Tensor bytes = at::empty({rows.numel() / 8}, rows.options().dtype(at::kLong))
                               .random_(INT64_MIN, std::optional<int64_t>())
                               .view(at::kByte)
                               .view(rows.sizes());
  const double dropped = std::round(share * 256);
  return rows *
         bytes.ge(static_cast<int64_t>(dropped)).to(rows.scalar_type()).mul_(256 / (256 - dropped));
}

std::unique_ptr<Linear> make_linear(const Weights& weights, const std::string& name,
                                    const Runtime& runtime, Activation activation) {
  if (runtime.precision != Precision::kInt8) {
    return std::make_unique<FloatLinear>(weights, name, runtime, activation);
  }
  return make_int8_linear(weights, name, activation);
}

}  // namespace zouave::nn
