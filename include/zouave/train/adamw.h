#pragma once

#include <functional>

#include "zouave/nn/weights.h"

namespace zouave::train {

/// A share of the peak rate that warms up, then falls to zero. Steps count from 0.
double rate_share(size_t step, size_t total_steps);

/// AdamW with clipping. It calls libtorch's fused kernel, which the C++ optimiser classes do not.
class AdamW {
 public:
  /// Trains the tensors to which `peak_rate` gives a rate above zero.
  AdamW(nn::Weights& weights, const std::function<double(const std::string&)>& peak_rate);

  /// For products in fp16, whose small gradients would vanish: the loss is to be multiplied by
  /// `loss_scale`, which halves, and skips an update, each time that they overflow.
  void scale_losses() { loss_scale_ = 4096; }
  [[nodiscard]] double loss_scale() const { return loss_scale_; }

  /// Applies and clears the gradients at a share of the peak rates.
  void update(double rate_share);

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
  double loss_scale_ = 1;
};

}  // namespace zouave::train
