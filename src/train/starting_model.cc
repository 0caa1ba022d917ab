#include "starting_model.h"

#include <ATen/ATen.h>

#include <format>

#include "zouave/link/encoders.h"
#include "zouave/link/inputs.h"
#include "zouave/nn/linear.h"
#include "zouave/nn/quantize.h"

namespace zouave::train {
namespace {

using link::kEmbeddingWidth;

constexpr size_t kMaxPieces = 32000;

void add_heads(nn::Weights& weights) {
  const int64_t width = weights["words.weight"].size(1);
  const auto add = [&](const std::string& name, const at::Tensor& matrix) {
    weights[name + ".weight"] = matrix;
    weights[name + ".bias"] = at::zeros({matrix.size(0)});
  };
  add("heads.tag", at::randn({link::kTagCount, width}) * 0.01);
  add("heads.pair_hidden", at::randn({kEmbeddingWidth, width}) * 0.02);
  add("heads.pair", at::randn({1, kEmbeddingWidth}) * 0.02);
  // Both sides start as the same projection of their tokens' mean, so equal names already match.
  const at::Tensor projection =
      at::cat({at::zeros({kEmbeddingWidth, width}), at::randn({kEmbeddingWidth, width}) * 0.04}, 1);
  add("heads.mention", projection);
  add("heads.entity", projection.clone());
}

BaseModel new_model(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
                    const TrainOptions& options) {
  BaseModel model = BaseModel::load(options.base_model, options.cache, options.layers);
  std::vector<std::u32string> texts = options.vocabulary_texts;
  for (const LabelledPost& post : posts) texts.push_back(post.text);
  for (kb::PlaceIndex place = 0; place < gazetteer.size(); ++place) {
    texts.push_back(
        text::decode(std::format("{} {}", gazetteer[place].name, gazetteer[place].description)));
  }
  model.cut_vocabulary(texts, kMaxPieces);

  at::manual_seed(options.seed);
  const at::Tensor words = model.weights["words.weight"].slice(
      0, 0, text::Tokenizer(model.tokenizer, model.vocabulary).size());
  model.weights["words.weight"] =
      at::cat({words, words.mean(0, true).expand({link::kMarkerCount, -1})});
  add_heads(model.weights);
  // Rounded before training, so that the layers learn from the table that ships.
  nn::quantize_word_table(model.weights);
  return model;
}

}  // namespace

BaseModel starting_model(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
                         const TrainOptions& options) {
  BaseModel model = options.from.empty() ? new_model(posts, gazetteer, options)
                                         : BaseModel::from_bundle(link::Bundle::load(options.from));
  for (auto& [name, tensor] : model.weights)
    tensor = tensor.to(nn::Runtime{.device = options.device}.torch_device());
  return model;
}

}  // namespace zouave::train
