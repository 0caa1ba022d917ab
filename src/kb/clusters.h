#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace zouave::kb {

/// Vectors as 8-bit codes, grouped around centroids. Distances between codes order unit vectors as
/// their inner products do, and FAISS computes them in integers.
struct Clusters {
  Clusters(std::span<const float> vectors, size_t width, size_t threads);

  /// A value of a vector on the scale of the codes.
  static float level_of(float value, float scale);

  float scale;
  std::vector<float> centroids;
  std::vector<uint64_t> starts;  ///< Of each cluster's members, then their total.
  std::vector<int64_t> members;
  std::vector<uint8_t> codes;  ///< In the order of `members`.
};

}  // namespace zouave::kb
