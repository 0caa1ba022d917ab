#include "zouave/nn/pretrained.h"

#include <ATen/ATen.h>

#include <format>

namespace zouave::nn {

Weights import_roberta(const Weights& checkpoint, int64_t layers, int64_t hint_count) {
  constexpr int64_t kFirstPosition = 2;
  const std::string root =
      checkpoint.contains("embeddings.word_embeddings.weight") ? "" : "roberta.";
  const auto take = [&](const std::string& name) {
    return tensor_named(checkpoint, root + name).to(at::kFloat, false, true);
  };

  Weights weights;
  weights["words.weight"] = take("embeddings.word_embeddings.weight");
  weights["positions.weight"] =
      take("embeddings.position_embeddings.weight").slice(0, kFirstPosition) +
      take("embeddings.token_type_embeddings.weight")[0];
  weights["hints.weight"] = at::zeros({hint_count, weights["words.weight"].size(1)});
  for (const std::string part : {".weight", ".bias"}) {
    weights["input_norm" + part] = take("embeddings.LayerNorm" + part);
    for (int64_t layer = 0; layer < layers; ++layer) {
      const auto theirs = [&](std::string_view name) {
        return take(std::format("encoder.layer.{}.{}{}", layer, name, part));
      };
      const auto ours = [&](std::string_view name) -> at::Tensor& {
        return weights[std::format("layers.{}.{}{}", layer, name, part)];
      };
      ours("qkv") = at::cat({theirs("attention.self.query"), theirs("attention.self.key"),
                             theirs("attention.self.value")});
      ours("mix") = theirs("attention.output.dense");
      ours("attention_norm") = theirs("attention.output.LayerNorm");
      ours("expand") = theirs("intermediate.dense");
      ours("contract") = theirs("output.dense");
      ours("output_norm") = theirs("output.LayerNorm");
    }
  }
  return weights;
}

}  // namespace zouave::nn
