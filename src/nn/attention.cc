#include "zouave/nn/attention.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include "attention_kernel.h"

namespace zouave::nn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

template <typename Work>
void for_each_sequence(const std::vector<int64_t>& starts, int64_t heads, int64_t width,
                       Work work) {
  const int64_t count = std::ssize(starts) - 1;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (int64_t i = 0; i < count; ++i) {
    work(starts[i] * width, AttentionShape{starts[i + 1] - starts[i], heads, width / heads});
  }
}

struct PackedAttention : torch::autograd::Function<PackedAttention> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& qkv,
                            const std::vector<int64_t>& starts, int64_t heads) {
    context->save_for_backward({qkv});
    context->saved_data["starts"] = starts;
    context->saved_data["heads"] = heads;
    const int64_t width = qkv.size(1) / 3;
    at::Tensor out = at::empty({qkv.size(0), width});
    for_each_sequence(starts, heads, width, [&](int64_t offset, AttentionShape shape) {
      attend(qkv.const_data_ptr<float>() + 3 * offset, shape, out.data_ptr<float>() + offset);
    });
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const at::Tensor qkv = context->get_saved_variables()[0];
    const at::Tensor upstream = gradients[0].contiguous();
    const at::Tensor gradient = at::empty_like(qkv);
    for_each_sequence(context->saved_data["starts"].toIntVector(),
                      context->saved_data["heads"].toInt(), upstream.size(1),
                      [&](int64_t offset, AttentionShape shape) {
                        attend_backward(qkv.const_data_ptr<float>() + 3 * offset,
                                        upstream.const_data_ptr<float>() + offset, shape,
                                        gradient.data_ptr<float>() + 3 * offset);
                      });
    return {gradient, {}, {}};
  }
};

}  // namespace

at::Tensor attention(const at::Tensor& qkv, const Sequences& sequences, int64_t heads) {
  const at::Tensor& starts = sequences.starts;
  if (qkv.is_cpu()) {
    const auto* first = starts.const_data_ptr<int32_t>();
    return PackedAttention::apply(qkv.to(at::kFloat).contiguous(),
                                  std::vector<int64_t>(first, first + starts.numel()), heads);
  }
  // FlashAttention needs a newer card than the V100.
  const auto parts = qkv.view({1, qkv.size(0), 3, heads, -1}).unbind(2);
  return std::get<0>(at::_efficient_attention_forward(parts[0], parts[1], parts[2],
                                                      /*bias=*/std::nullopt, starts, starts,
                                                      sequences.max_length, sequences.max_length,
                                                      /*dropout_p=*/0, /*custom_mask_type=*/0,
                                                      /*compute_log_sumexp=*/qkv.requires_grad()))
      .reshape({qkv.size(0), -1});
}

}  // namespace zouave::nn
