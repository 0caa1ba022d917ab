#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "zouave/kb/place.h"

namespace zouave::kb {

struct Neighbour {
  PlaceIndex place = 0;
  float similarity = 0;
};

/// An exact FAISS inner-product index of the places' embeddings. Thread-safe.
class VectorIndex {
 public:
  VectorIndex(std::span<const float> vectors, size_t width);
  VectorIndex(VectorIndex&&) noexcept;
  ~VectorIndex();

  /// Nothing if the file is missing or damaged.
  static std::optional<VectorIndex> load(const std::filesystem::path& file, size_t place_count);
  void save(const std::filesystem::path& file) const;

  /// Searches on the GPU from now on. Throws Error in a build without CUDA.
  void move_to_gpu();

  [[nodiscard]] size_t width() const;
  [[nodiscard]] float similarity(std::span<const float> query, PlaceIndex place) const;

  /// The `count` nearest places to each of the queries, which lie end to end. Nearest first.
  [[nodiscard]] std::vector<std::vector<Neighbour>> search(std::span<const float> queries,
                                                           size_t count) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::kb
