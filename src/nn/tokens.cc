#include "zouave/nn/tokens.h"

#include <ATen/ATen.h>

namespace zouave::nn {

at::Tensor upload(const std::vector<int64_t>& values, at::Device device) {
  const at::Tensor host = at::tensor(values);
  return device.is_cpu() ? host : host.pin_memory().to(device, /*non_blocking=*/true);
}

Tokens Tokens::of(const Batch& batch, at::Device device) {
  int64_t max_length = 0;
  for (size_t i = 0; i < batch.sequence_count(); ++i)
    max_length = std::max(max_length, batch.starts[i + 1] - batch.starts[i]);
  return {upload(batch.ids, device),
          upload(batch.hints, device),
          upload(batch.positions, device),
          upload(batch.outputs, device),
          {upload(batch.starts, device).to(at::kInt), max_length}};
}

}  // namespace zouave::nn
