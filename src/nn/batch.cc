#include "zouave/nn/batch.h"

#include <algorithm>

namespace zouave::nn {

std::vector<Batch> split_batch(const Batch& batch, int64_t max_tokens) {
  std::vector<Batch> parts;
  auto output = batch.outputs.begin();
  for (size_t sequence = 0; sequence < batch.sequence_count(); ++sequence) {
    const int64_t begin = batch.starts[sequence];
    const int64_t end = batch.starts[sequence + 1];
    if (parts.empty() || parts.back().starts.back() + end - begin > max_tokens)
      parts.emplace_back();
    Batch& part = parts.back();
    for (int64_t token = begin; token < end; ++token) {
      part.add_token(batch.ids[token], batch.hints[token]);
      if (output != batch.outputs.end() && *output == token) {
        part.keep_last();
        ++output;
      }
    }
    part.end_sequence();
  }
  return parts;
}

}  // namespace zouave::nn
