#pragma once

#include <memory>
#include <span>
#include <vector>

#include "zouave/link/inputs.h"
#include "zouave/nn/config.h"

namespace zouave::nn {
class Network;
}

namespace zouave::link {

constexpr int64_t kEmbeddingWidth = 128;

/// Turns the similarity of two unit embeddings into a logit.
constexpr float kInverseTemperature = 20;

/// The mention encoder's pass over some posts. Its rows are their tokens, in order.
class PostStates {
 public:
  PostStates(const nn::Network& network, const nn::Batch& posts);
  ~PostStates();

  /// kTagCount log-probabilities for each row.
  [[nodiscard]] std::span<const float> tag_scores() const { return tag_scores_; }
  /// The embeddings of spans of rows, end to end.
  [[nodiscard]] std::vector<float> embed(std::span<const text::Span> mentions) const;

 private:
  struct Tensors;
  const nn::Network& network_;
  std::unique_ptr<Tensors> tensors_;
  std::vector<float> tag_scores_;
};

/// The cross-encoder's score for each pair.
std::vector<float> score_pairs(const nn::Network& network, const nn::Batch& pairs);

/// Writes the embeddings of `places` to their rows of `vectors`. Shows progress.
void embed_places(const nn::Network& network, const Inputs& inputs,
                  std::span<const kb::PlaceIndex> places, size_t threads, std::span<float> vectors);

}  // namespace zouave::link
