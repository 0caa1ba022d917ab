#include "zouave/nn/encoder.h"

#include <ATen/ATen.h>

#include "zouave/base/error.h"
#include "zouave/nn/attention.h"
#include "zouave/nn/quantize.h"

namespace zouave::nn {

bool cuda_is_usable() { return at::hasCUDA(); }

Encoder::Encoder(const Weights& weights, const Config& config, const Runtime& runtime)
    : config_(config), runtime_(runtime) {
  const at::Device device = runtime.torch_device();
  const auto floats = [&](const std::string& name) {
    return tensor_named(weights, name).to(device, at::kFloat);
  };
  const auto norm = [&](const std::string& name) {
    return Norm{floats(name + ".weight"), floats(name + ".bias")};
  };
  words_ = tensor_named(weights, "words.weight").to(device);
  if (!words_.is_floating_point()) word_scales_ = tensor_named(weights, "words.scales").to(device);
  positions_ = floats("positions.weight");
  hints_ = floats("hints.weight");
  input_norm_ = norm("input_norm");
  if (config.heads <= 0 || positions_.size(1) % (16 * config.heads) != 0) {
    throw Error("the width of an attention head must be a multiple of 16");
  }
  for (int64_t index = 0; index < config.layers; ++index) {
    const std::string prefix = std::format("layers.{}.", index);
    layers_.push_back(
        {.qkv = make_linear(weights, prefix + "qkv", runtime),
         .mix = make_linear(weights, prefix + "mix", runtime),
         .attention_norm = norm(prefix + "attention_norm"),
         .expand = make_linear(weights, prefix + "expand", runtime, Activation::kGelu),
         .contract = make_linear(weights, prefix + "contract", runtime),
         .output_norm = norm(prefix + "output_norm")});
  }
}

at::Tensor Encoder::forward(const Batch& batch) const {
  at::Tensor x = word_rows(words_, word_scales_, indices(batch.ids))
                     .add_(positions_.index_select(0, indices(batch.positions)))
                     .add_(hints_.index_select(0, indices(batch.hints)));
  x = drop(normalize(x, input_norm_));
  for (const Layer& layer : layers_) {
    at::Tensor context = attention(layer.qkv->apply(x), batch.starts, config_.heads);
    if (&layer == &layers_.back()) {
      const at::Tensor outputs = indices(batch.outputs);
      x = x.index_select(0, outputs);
      context = context.index_select(0, outputs);
    }
    x = normalize(x + drop(layer.mix->apply(context)), layer.attention_norm);
    x = normalize(x + drop(layer.contract->apply(layer.expand->apply(x))), layer.output_norm);
  }
  return x;
}

at::Tensor Encoder::indices(const std::vector<int64_t>& values) const {
  return at::tensor(values).to(runtime_.torch_device());
}

at::Tensor Encoder::normalize(const at::Tensor& rows, const Norm& norm) const {
  return at::layer_norm(rows, {rows.size(1)}, norm.weight, norm.bias, config_.norm_epsilon);
}

at::Tensor Encoder::drop(const at::Tensor& rows) const {
  if (runtime_.dropout == 0) return rows;
  // A random byte for each value: at::dropout draws 64 bits for each, on one core.
  const at::Tensor bytes = at::empty({rows.numel() / 8}, rows.options().dtype(at::kLong))
                               .random_(INT64_MIN, std::optional<int64_t>())
                               .view(at::kByte)
                               .view(rows.sizes());
  const double dropped = std::round(runtime_.dropout * 256);
  return rows *
         bytes.ge(static_cast<int64_t>(dropped)).to(rows.scalar_type()).mul_(256 / (256 - dropped));
}

}  // namespace zouave::nn
