#include "zouave/train/adamw.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include "zouave/base/error.h"

namespace zouave::train {

double rate_share(size_t step, size_t total_steps) {
  constexpr double kWarmUpShare = 0.04;
  const double share_done = static_cast<double>(step + 1) / static_cast<double>(total_steps + 1);
  return std::min(share_done / kWarmUpShare, (1 - share_done) / (1 - kWarmUpShare));
}

AdamW::AdamW(nn::Weights& weights, const std::function<double(const std::string&)>& peak_rate) {
  for (auto& [name, value] : weights) {
    if (peak_rate(name) <= 0) continue;
    value.requires_grad_(true);
    parameters_.push_back({name, value, peak_rate(name)});
    state_["mean/" + name] = at::zeros_like(value);
    state_["square/" + name] = at::zeros_like(value);
    state_["steps/" + name] = at::zeros({}, value.options());
  }
}

void AdamW::update(double rate_share) {
  constexpr double kMaxGradientNorm = 1;
  const at::NoGradGuard no_gradients;
  double squares = 0;
  for (const Parameter& parameter : parameters_) {
    if (const at::Tensor& gradient = parameter.value.grad(); gradient.defined()) {
      squares += gradient.flatten().dot(gradient.flatten()).item<double>();
    }
  }
  if (!std::isfinite(squares)) {
    if (loss_scale_ <= 1) throw Error("training diverged; lower the learning rate");
    loss_scale_ /= 2;
    for (const Parameter& parameter : parameters_) parameter.value.mutable_grad().reset();
    return;
  }
  const double shrink = std::max(std::sqrt(squares) / kMaxGradientNorm, loss_scale_);

  for (const auto& [name, value, peak_rate] : parameters_) {
    if (!value.grad().defined()) continue;
    const double decay = value.dim() > 1 ? 0.05 : 0;
    at::_fused_adamw_({value}, {value.grad().contiguous()}, {state_["mean/" + name]},
                      {state_["square/" + name]}, {}, {state_["steps/" + name].add_(1)},
                      peak_rate * rate_share, 0.9, 0.99, decay, 1e-8, false, false,
                      at::full({1}, shrink, value.options()));
    value.mutable_grad().reset();
  }
}

}  // namespace zouave::train
