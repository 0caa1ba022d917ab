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

at::Tensor padded_attention(const at::Tensor& qkv, const std::vector<int64_t>& starts,
                            int64_t heads) {
  const at::Tensor bounds = at::tensor(starts);
  const at::Tensor lengths = bounds.diff().unsqueeze(1);
  const at::Tensor columns = at::arange(lengths.max().item<int64_t>());
  const at::Tensor real = columns < lengths;
  const at::Tensor rows = (bounds.slice(0, 0, -1).unsqueeze(1) + columns) * real;
  const at::Tensor padded = qkv.index_select(0, rows.flatten().to(qkv.device()))
                                .view({rows.size(0), rows.size(1), 3, heads, -1})
                                .permute({2, 0, 3, 1, 4});
  const at::Tensor mask = real.unsqueeze(1).unsqueeze(1).to(qkv.device());
  return at::scaled_dot_product_attention(padded[0], padded[1], padded[2], mask)
      .transpose(1, 2)
      .reshape({rows.numel(), -1})
      .index_select(0, real.flatten().nonzero().flatten().to(qkv.device()));
}

at::Tensor attention(const at::Tensor& qkv, const std::vector<int64_t>& starts, int64_t heads) {
  if (!qkv.is_cpu()) return padded_attention(qkv, starts, heads);
  return PackedAttention::apply(qkv.to(at::kFloat).contiguous(), starts, heads);
}

}  // namespace zouave::nn
