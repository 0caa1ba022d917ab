#include "zouave/link/encoders.h"

#include <ATen/ATen.h>

#include "zouave/base/parallel.h"
#include "zouave/base/progress.h"
#include "zouave/nn/network.h"

namespace zouave::link {
namespace {

// On the CPU, small passes keep their activations in the cache. A GPU wants all it can get.
at::Tensor encode(const nn::Network& network, const nn::Batch& batch) {
  const int64_t max_tokens = network.device() == nn::Device::kCuda ? 16384 : 760;
  std::vector<at::Tensor> states;
  for (const nn::Batch& part : nn::split_batch(batch, max_tokens))
    states.push_back(network.encode(part));
  return states.size() == 1 ? states[0] : at::cat(states);
}

}  // namespace

struct PostStates::Tensors {
  at::Tensor states;
};

PostStates::PostStates(const nn::Network& network, const nn::Batch& posts) : network_(network) {
  if (posts.outputs.empty()) return;
  const c10::InferenceMode no_gradients;
  tensors_ = std::make_unique<Tensors>(encode(network, posts));
  tag_scores_ = nn::values_of(network.tag_logits(tensors_->states).log_softmax(1));
}

PostStates::~PostStates() = default;

std::vector<float> PostStates::embed(std::span<const text::Span> mentions) const {
  if (mentions.empty()) return {};
  const c10::InferenceMode no_gradients;
  std::vector<nn::Rows> rows;
  for (const text::Span span : mentions)
    rows.push_back({static_cast<int64_t>(span.begin), static_cast<int64_t>(span.end)});
  return nn::values_of(network_.mention_vectors(tensors_->states, rows));
}

std::vector<float> score_pairs(const nn::Network& network, const nn::Batch& pairs) {
  if (pairs.outputs.empty()) return {};
  const c10::InferenceMode no_gradients;
  return nn::values_of(network.pair_scores(encode(network, pairs)));
}

void embed_places(const nn::Network& network, const Inputs& inputs,
                  std::span<const kb::PlaceIndex> places, size_t threads,
                  std::span<float> vectors) {
  constexpr size_t kPlacesPerPass = 256;
  Progress progress("Embedding places", places.size());
  for_each_slice(places.size(), kPlacesPerPass, threads, [&](size_t begin, size_t end) {
    const c10::InferenceMode no_gradients;
    nn::Batch batch;
    std::vector<nn::Rows> rows;
    for (const kb::PlaceIndex place : places.subspan(begin, end - begin)) {
      const int64_t first = std::ssize(batch.outputs);
      rows.push_back({first, first + inputs.add_entity(place, batch)});
    }
    const auto made = nn::values_of(network.entity_vectors(encode(network, batch), rows)
                                        .view({std::ssize(rows), kEmbeddingWidth}));
    for (size_t i = begin; i < end; ++i)
      std::copy_n(&made[(i - begin) * kEmbeddingWidth], kEmbeddingWidth,
                  &vectors[places[i] * kEmbeddingWidth]);
    progress.advance(end - begin);
  });
}

}  // namespace zouave::link
