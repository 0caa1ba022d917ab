#include "zouave/link/scorer.h"

#include <ATen/ops/tensor.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "zouave/base/error.h"
#include "zouave/nn/weights.h"

namespace zouave::link {
namespace {

void for_each_tensor(auto& scorer, auto visit) {
  for (const auto& [name, stage] : {std::pair{"alone", &scorer.alone},
                                    {"in_context", &scorer.in_context},
                                    {"calibrated", &scorer.calibrated},
                                    {"reranked", &scorer.reranked}}) {
    visit(std::format("{}.direct", name), stage->direct);
    visit(std::format("{}.hidden", name), stage->hidden);
    visit(std::format("{}.output", name), stage->output);
  }
}

std::vector<float> logits_of(const Perceptron& stage, const Features& features) {
  std::vector<float> logits;
  for (const auto& row : features) logits.push_back(stage.logit(row));
  return logits;
}

template <typename Value>
std::vector<Value> permuted(std::vector<Value> values, const std::vector<size_t>& order) {
  std::vector<Value> out;
  out.reserve(order.size());
  for (const size_t position : order) out.push_back(std::move(values[position]));
  return out;
}

}  // namespace

float Perceptron::logit(const std::vector<float>& row) const {
  const size_t units = output.size();
  if (direct.size() != row.size() + 1 || hidden.size() != direct.size() * units) {
    throw Error("the model's scorer does not fit this program's features");
  }
  std::vector<float> sums(hidden.end() - static_cast<ptrdiff_t>(units), hidden.end());
  float logit = direct.back();
  for (size_t feature = 0; feature < row.size(); ++feature) {
    const float value = row[feature];
    if (value == 0) continue;
    logit += direct[feature] * value;
    for (size_t unit = 0; unit < units; ++unit)
      sums[unit] += hidden[feature * units + unit] * value;
  }
  for (size_t unit = 0; unit < units; ++unit) logit += output[unit] * std::max(sums[unit], 0.0F);
  return logit;
}

std::vector<size_t> rank_by_logits(const std::vector<float>& logits,
                                   std::vector<Candidate>& candidates) {
  float peak = 0;
  for (const float logit : logits) peak = std::max(peak, logit);
  float total = std::exp(-peak);
  for (const float logit : logits) total += std::exp(logit - peak);
  for (size_t i = 0; i < logits.size(); ++i)
    candidates[i].probability = std::exp(logits[i] - peak) / total;
  std::vector<size_t> order(logits.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return logits[i]; });
  candidates = permuted(std::move(candidates), order);
  return order;
}

Scorer Scorer::parse(std::string_view safetensors) {
  const nn::Weights weights = nn::view_safetensors(safetensors);
  const at::Tensor usage = nn::tensor_named(weights, "usage");
  Scorer scorer{.usage = Usage::from_flat(
                    {usage.const_data_ptr<int64_t>(), static_cast<size_t>(usage.numel())})};
  for_each_tensor(scorer, [&](const std::string& name, std::vector<float>& values) {
    values = nn::values_of(nn::tensor_named(weights, name));
  });
  scorer.gate.direct = nn::values_of(nn::tensor_named(weights, "gate.direct"));
  return scorer;
}

std::string Scorer::serialize() const {
  nn::Weights weights{{"usage", at::tensor(usage.flatten())}};
  weights["gate.direct"] = at::tensor(gate.direct);
  for_each_tensor(*this, [&](const std::string& name, const std::vector<float>& values) {
    weights[name] = at::tensor(values);
  });
  std::ostringstream out;
  nn::write_safetensors(weights, out);
  return std::move(out).str();
}

std::vector<Features> Scorer::score_alone(Reading& reading, const kb::Gazetteer& gazetteer) const {
  std::vector<Features> all(reading.mentions.size());
  for (size_t i = 0; i < all.size(); ++i) {
    Mention& mention = reading.mentions[i];
    if (mention.candidates.empty()) continue;
    Features features = local_features(reading, mention, gazetteer);
    const auto order = rank_by_logits(logits_of(alone, features), mention.candidates);
    all[i] = permuted(std::move(features), order);
  }
  return all;
}

void Scorer::score_in_context(Reading& reading, const kb::Gazetteer& gazetteer) const {
  usage.recall(reading, gazetteer);
  std::vector<Features> features = score_alone(reading, gazetteer);
  for (size_t i = 0; i < features.size(); ++i) {
    add_context_features(reading, i, gazetteer, features[i]);
    auto& candidates = reading.mentions[i].candidates;
    for (size_t c = 0; c < candidates.size(); ++c)
      candidates[c].context_logit = in_context.logit(features[i][c]);
    features[i] = {};
  }
  for (Mention& mention : reading.mentions) {
    std::ranges::stable_sort(mention.candidates, std::greater(), &Candidate::context_logit);
    mention.candidates.resize(std::min(mention.candidates.size(), kTopCandidates));
  }
}

void Scorer::calibrate(const Reading& reading, Mention& mention) const {
  const bool was_reranked = !mention.candidates.empty() && mention.candidates[0].pair_score;
  std::vector<float> logits =
      logits_of(was_reranked ? reranked : calibrated, confidence_features(reading, mention));
  for (size_t i = 0; i < logits.size(); ++i) {
    if (was_reranked && !mention.candidates[i].pair_score) logits[i] = -INFINITY;
  }
  rank_by_logits(logits, mention.candidates);
}

float Scorer::change_probability(const Mention& mention) const {
  return 1 / (1 + std::exp(-gate.logit(gate_features(mention))));
}

size_t plausible_count(const Mention& mention) {
  constexpr float kPlausibleProbability = 0.02F;
  return static_cast<size_t>(std::ranges::count_if(
      mention.candidates,
      [](const Candidate& candidate) { return candidate.probability > kPlausibleProbability; }));
}

}  // namespace zouave::link
