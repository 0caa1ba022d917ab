#include "zouave/nn/network.h"

#include <ATen/ATen.h>

namespace zouave::nn {
namespace {

at::Tensor unit_vectors(const Linear& head, const at::Tensor& states,
                        const std::vector<Rows>& groups) {
  std::vector<int64_t> firsts;
  std::vector<int64_t> members;
  std::vector<int64_t> offsets;
  for (const Rows& group : groups) {
    firsts.push_back(group.begin);
    offsets.push_back(std::ssize(members));
    for (int64_t row = group.begin; row < group.end; ++row) members.push_back(row);
  }
  const auto on_device = [&](const std::vector<int64_t>& values) {
    return upload(values, states.device());
  };
  constexpr int64_t kMeanMode = 1;
  const at::Tensor means = std::get<0>(
      at::embedding_bag(states, on_device(members), on_device(offsets), false, kMeanMode));
  const at::Tensor vectors =
      head.apply(at::cat({states.index_select(0, on_device(firsts)), means}, 1)).to(at::kFloat);
  return vectors / vectors.norm(2, 1, true).clamp_min(1e-6);
}

}  // namespace

Network::Network(const Weights& weights, const Config& config, const Runtime& runtime)
    : device_(runtime.device),
      trunk_(weights, config, runtime),
      tag_head_(make_linear(weights, "heads.tag", runtime)),
      mention_head_(make_linear(weights, "heads.mention", runtime)),
      entity_head_(make_linear(weights, "heads.entity", runtime)),
      pair_hidden_(make_linear(weights, "heads.pair_hidden", runtime, Activation::kGelu)),
      pair_head_(make_linear(weights, "heads.pair", runtime)) {}

at::Tensor Network::tag_logits(const at::Tensor& states) const {
  return tag_head_->apply(states).to(at::kFloat);
}

at::Tensor Network::mention_vectors(const at::Tensor& states,
                                    const std::vector<Rows>& mentions) const {
  return unit_vectors(*mention_head_, states, mentions);
}

at::Tensor Network::entity_vectors(const at::Tensor& states,
                                   const std::vector<Rows>& entities) const {
  return unit_vectors(*entity_head_, states, entities);
}

at::Tensor Network::pair_scores(const at::Tensor& states) const {
  return pair_head_->apply(pair_hidden_->apply(states)).to(at::kFloat).squeeze(1);
}

}  // namespace zouave::nn
