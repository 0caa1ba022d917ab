#pragma once

#include "zouave/nn/attention.h"
#include "zouave/nn/batch.h"

namespace zouave::nn {

/// A tensor of `values` on a device. For a GPU it goes through pinned memory, so the call does not
/// wait for the copy, nor for the work that is queued before it.
at::Tensor upload(const std::vector<int64_t>& values, at::Device device);

/// A Batch as tensors on a device.
struct Tokens {
  static Tokens of(const Batch& batch, at::Device device);

  at::Tensor ids;
  at::Tensor hints;
  at::Tensor positions;
  at::Tensor outputs;
  Sequences sequences;
};

}  // namespace zouave::nn
