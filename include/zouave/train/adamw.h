#pragma once

#include <functional>

#include "zouave/nn/weights.h"

namespace zouave::train {

/// AdamW with clipping and a rate that warms up, then falls to zero. It calls libtorch's fused
/// kernel, which the C++ optimiser classes do not.
class AdamW {
 public:
  /// Trains the tensors to which `peak_rate` gives a rate above zero.
  AdamW(nn::Weights& weights, const std::function<double(const std::string&)>& peak_rate,
        size_t total_steps);

  /// Applies and clears the gradients of step `step`, counted from 0.
  void update(size_t step);

  /// The moments, to save or to overwrite in place.
  [[nodiscard]] const nn::Weights& state() const { return state_; }

 private:
  struct Parameter {
    std::string name;
    at::Tensor value;
    double peak_rate;
  };
  std::vector<Parameter> parameters_;
  nn::Weights state_;
  size_t total_steps_;
};

}  // namespace zouave::train
