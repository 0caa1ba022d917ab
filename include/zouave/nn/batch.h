#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace zouave::nn {

/// Sequences laid end to end, without padding.
struct Batch {
  std::vector<int64_t> ids;
  std::vector<int64_t> hints;  ///< Rows of the hint table, added to the word embeddings.
  std::vector<int64_t> positions;
  std::vector<int64_t> starts{0};  ///< Where each sequence starts, then the total length.
  std::vector<int64_t> outputs;    ///< The tokens to return. The last layer skips the others.

  void add_token(int64_t id, int64_t hint) {
    positions.push_back(static_cast<int64_t>(ids.size()) - starts.back());
    ids.push_back(id);
    hints.push_back(hint);
  }
  /// Asks for the output of the token added last.
  void keep_last() { outputs.push_back(static_cast<int64_t>(ids.size()) - 1); }
  void end_sequence() { starts.push_back(static_cast<int64_t>(ids.size())); }
  [[nodiscard]] size_t sequence_count() const { return starts.size() - 1; }
};

/// Cuts a batch between sequences into parts of at most `max_tokens`; a longer sequence goes alone.
std::vector<Batch> split_batch(const Batch& batch, int64_t max_tokens);

}  // namespace zouave::nn
