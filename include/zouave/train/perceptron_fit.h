#pragma once

#include "zouave/link/scorer.h"

namespace zouave::train {

/// A mention's candidates and the right one.
struct Choice {
  link::Features features;
  std::optional<size_t> answer;  ///< Absent for "none of these".
};

struct FitOptions {
  size_t members = 1;  ///< Fitted apart and averaged, which steadies the answers on rare cases.
  int64_t hidden_units = 0;  ///< Of each member.
  size_t steps = 0;
  double rate = 0;
  uint64_t seed = 0;
};

/// Minimises the softmax loss over each choice's candidates and "none". `choices` is not empty.
link::Perceptron fit_perceptron(const std::vector<Choice>& choices, const FitOptions& options);

}  // namespace zouave::train
