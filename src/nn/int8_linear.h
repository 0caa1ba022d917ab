#pragma once

#include "zouave/nn/linear.h"

namespace zouave::nn {

/// The layers on oneDNN's int8 products. What follows a product is done a row at a time, while the
/// row is in the cache.
std::unique_ptr<Linear> make_int8_linear(const Weights& weights, const std::string& name,
                                         Activation activation);

}  // namespace zouave::nn
