#pragma once

#include <vector>

#include "zouave/nn/linear.h"
#include "zouave/nn/tokens.h"

namespace zouave::nn {

/// A RoBERTa encoder over packed sequences: the one definition behind the mention, entity and
/// cross encoders, in training and in inference. Thread-safe.
class Encoder {
 public:
  /// Throws Error if a tensor is missing.
  Encoder(const Weights& weights, const Config& config, const Runtime& runtime);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  /// fp32 [batch.outputs.size(), width].
  [[nodiscard]] at::Tensor forward(const Batch& batch) const;

 private:
  struct Layer {
    std::unique_ptr<Linear> qkv;
    std::unique_ptr<Linear> mix;
    Norm attention_norm;
    std::unique_ptr<Linear> expand;
    std::unique_ptr<Linear> contract;
    Norm output_norm;
  };

  [[nodiscard]] at::Tensor compute(const Tokens& tokens) const;

  Config config_;
  Runtime runtime_;
  at::Tensor words_;
  at::Tensor word_scales_;
  at::Tensor positions_;
  at::Tensor hints_;
  Norm input_norm_;
  std::vector<Layer> layers_;
  std::function<at::Tensor(const Batch&)>
      recorded_;  ///< `compute` as CUDA graphs, if it is recorded.
};

}  // namespace zouave::nn
