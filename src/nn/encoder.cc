#include "zouave/nn/encoder.h"

#include <ATen/ATen.h>

#include "cuda_graphs.h"
#include "zouave/base/error.h"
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
    return Norm{floats(name + ".weight"), floats(name + ".bias"), config.norm_epsilon};
  };
  words_ = tensor_named(weights, "words.weight").to(device);
  if (!words_.is_floating_point()) word_scales_ = tensor_named(weights, "words.scales").to(device);
  positions_ = floats("positions.weight");
  hints_ = floats("hints.weight");
  input_norm_ = norm("input_norm");
  const int64_t width = positions_.size(1);
  if (config.heads <= 0 || config.heads > width || width % (16 * config.heads) != 0)
    throw Error("the width of an attention head must be a multiple of 16");
  if (config.layers < 1 || weights.contains(std::format("layers.{}.qkv.weight", config.layers)))
    throw Error("the model is said to have {} layers, and its weights have more", config.layers);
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
  if (runtime.records_graphs)
    recorded_ = record_cuda_graphs([this](const Tokens& tokens) { return compute(tokens); });
}

at::Tensor Encoder::forward(const Batch& batch) const {
  return recorded_ ? recorded_(batch) : compute(Tokens::of(batch, runtime_.torch_device()));
}

at::Tensor Encoder::compute(const Tokens& tokens) const {
  at::Tensor x = word_rows(words_, word_scales_, tokens.ids)
                     .add_(positions_.index_select(0, tokens.positions))
                     .add_(hints_.index_select(0, tokens.hints));
  x = drop(input_norm_.apply(x), runtime_.dropout);
  for (const Layer& layer : layers_) {
    at::Tensor context = attention(layer.qkv->apply(x), tokens.sequences, config_.heads);
    if (&layer == &layers_.back()) {
      x = x.index_select(0, tokens.outputs);
      context = context.index_select(0, tokens.outputs);
    }
    x = layer.mix->apply_to_residual(context, {x, layer.attention_norm}, nullptr);
    x = layer.contract->apply_to_residual(x, {x, layer.output_norm}, layer.expand.get());
  }
  return x;
}

}  // namespace zouave::nn
