#pragma once

#include <functional>
#include <memory>

#include "zouave/nn/config.h"
#include "zouave/nn/weights.h"

namespace zouave::nn {

/// How a network computes.
struct Runtime {
  Precision precision = Precision::kFloat32;
  Device device = Device::kCpu;
  double dropout = 0;
  /// Shown the input of every float Linear, by name, to calibrate the rounding to int8.
  std::function<void(const std::string&, const at::Tensor&)> observer = nullptr;
  /// On CUDA, for inference only: loading takes longer, and each pass is one launch.
  bool records_graphs = false;

  [[nodiscard]] at::Device torch_device() const {
    return device == Device::kCuda ? at::kCUDA : at::kCPU;
  }
};

enum class Activation : uint8_t { kNone, kGelu };

struct Norm {
  at::Tensor weight;
  at::Tensor bias;
  double epsilon = 0;

  [[nodiscard]] at::Tensor apply(const at::Tensor& rows) const;
};

/// What a layer's output is added to, and the norm of their sum.
struct Residual {
  const at::Tensor& rows;
  const Norm& norm;
};

/// Zeroes a random share of the values, and scales up the others.
at::Tensor drop(const at::Tensor& rows, double share);

/// `activation(rows * transpose(weight) + bias)`. Thread-safe.
class Linear {
 public:
  virtual ~Linear() = default;
  [[nodiscard]] virtual at::Tensor apply(const at::Tensor& rows) const = 0;
  /// `norm(residual + drop(apply(before(rows))))`, as one step so that it can be fused. `before`
  /// is null, or a layer of the same runtime.
  [[nodiscard]] virtual at::Tensor apply_to_residual(const at::Tensor& rows,
                                                     const Residual& residual,
                                                     const Linear* before) const = 0;
};

/// Makes the layer from `<name>.weight` and `<name>.bias`. At a float precision, gradients flow
/// back to those tensors.
std::unique_ptr<Linear> make_linear(const Weights& weights, const std::string& name,
                                    const Runtime& runtime,
                                    Activation activation = Activation::kNone);

}  // namespace zouave::nn
