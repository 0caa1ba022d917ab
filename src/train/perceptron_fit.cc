#include "zouave/train/perceptron_fit.h"

#include <ATen/ATen.h>

#include "zouave/train/adamw.h"
#include "zouave/train/random.h"

namespace zouave::train {
namespace {

constexpr int64_t kChoicesPerStep = 256;
constexpr double kDropout = 0.1;

at::Tensor loss_on_sample(const nn::Weights& weights, const std::vector<Choice>& choices,
                          Random& random) {
  std::vector<float> rows;
  std::vector<int64_t> owners;
  std::vector<float> is_answer;
  for (int64_t i = 0; i < kChoicesPerStep; ++i) {
    const Choice& choice = random.pick(choices);
    for (size_t c = 0; c < choice.features.size(); ++c) {
      rows.insert(rows.end(), choice.features[c].begin(), choice.features[c].end());
      rows.push_back(1);
      owners.push_back(i);
      is_answer.push_back(choice.answer == c ? 1 : 0);
    }
  }
  const at::Tensor features = at::tensor(rows).view({std::ssize(owners), -1});
  const at::Tensor kept_units = at::dropout(at::ones_like(weights.at("output")), kDropout, true);
  const at::Tensor logits =
      (features.mv(weights.at("direct")) +
       features.mm(weights.at("hidden")).relu().mv(weights.at("output") * kept_units))
          .clamp_max(60);
  const at::Tensor owner = at::tensor(owners);
  const at::Tensor losses = at::ones({kChoicesPerStep})
                                .index_add(0, owner, logits.exp())
                                .log()
                                .index_add(0, owner, -logits * at::tensor(is_answer));
  return losses.mean();
}

nn::Weights fit_member(const std::vector<Choice>& choices, const FitOptions& options,
                       Random& random) {
  const int64_t inputs = std::ssize(choices[0].features[0]) + 1;
  nn::Weights weights{{"direct", at::zeros({inputs})},
                      {"hidden", at::randn({inputs, options.hidden_units}) * 0.1},
                      {"output", at::randn({options.hidden_units}) * 0.1}};
  AdamW optimizer(weights, [&](const std::string&) { return options.rate; });
  for (size_t step = 0; step < options.steps; ++step) {
    loss_on_sample(weights, choices, random).backward();
    optimizer.update(rate_share(step, options.steps));
  }
  return weights;
}

}  // namespace

link::Perceptron fit_perceptron(const std::vector<Choice>& choices, const FitOptions& options) {
  at::manual_seed(options.seed);
  Random random(options.seed, 0);
  std::map<std::string, std::vector<at::Tensor>> parts;
  for (size_t member = 0; member < options.members; ++member) {
    for (const auto& [name, tensor] : fit_member(choices, options, random))
      parts[name].push_back(tensor.detach());
  }
  return {nn::values_of(at::stack(parts["direct"]).mean(0)),
          nn::values_of(at::cat(parts["hidden"], 1)),
          nn::values_of(at::cat(parts["output"]) / static_cast<double>(options.members))};
}

}  // namespace zouave::train
