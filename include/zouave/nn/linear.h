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

  [[nodiscard]] at::Device torch_device() const {
    return device == Device::kCuda ? at::kCUDA : at::kCPU;
  }
};

enum class Activation : uint8_t { kNone, kGelu };

/// `activation(rows * transpose(weight) + bias)`. Thread-safe.
class Linear {
 public:
  virtual ~Linear() = default;
  [[nodiscard]] virtual at::Tensor apply(const at::Tensor& rows) const = 0;
};

/// Makes the layer from `<name>.weight` and `<name>.bias`. At a float precision, gradients flow
/// back to those tensors.
std::unique_ptr<Linear> make_linear(const Weights& weights, const std::string& name,
                                    const Runtime& runtime,
                                    Activation activation = Activation::kNone);

}  // namespace zouave::nn
