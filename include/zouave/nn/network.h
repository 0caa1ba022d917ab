#pragma once

#include "zouave/nn/encoder.h"

namespace zouave::nn {

/// Consecutive rows of the encoder's output.
struct Rows {
  int64_t begin = 0;
  int64_t end = 0;
};

/// The shared trunk with the heads of its three roles. Every result is fp32. Thread-safe.
class Network {
 public:
  Network(const Weights& weights, const Config& config, const Runtime& runtime);

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] at::Tensor encode(const Batch& batch) const { return trunk_.forward(batch); }

  /// [rows, tags] logits.
  [[nodiscard]] at::Tensor tag_logits(const at::Tensor& states) const;
  /// A unit vector for each mention, from its B token and the mean of its tokens.
  [[nodiscard]] at::Tensor mention_vectors(const at::Tensor& states,
                                           const std::vector<Rows>& mentions) const;
  /// A unit vector for each entity, from its first token and the mean of that and its name's.
  [[nodiscard]] at::Tensor entity_vectors(const at::Tensor& states,
                                          const std::vector<Rows>& entities) const;
  /// For each pair's first token, a logit against 0 for "none of these".
  [[nodiscard]] at::Tensor pair_scores(const at::Tensor& states) const;

 private:
  Device device_;
  Encoder trunk_;
  std::unique_ptr<Linear> tag_head_;
  std::unique_ptr<Linear> mention_head_;
  std::unique_ptr<Linear> entity_head_;
  std::unique_ptr<Linear> pair_hidden_;
  std::unique_ptr<Linear> pair_head_;
};

}  // namespace zouave::nn
