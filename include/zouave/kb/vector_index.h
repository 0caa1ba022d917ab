#pragma once

#include <memory>
#include <span>
#include <vector>

#include "zouave/base/array_file.h"
#include "zouave/kb/place.h"

namespace zouave::kb {

struct Neighbour {
  PlaceIndex place = 0;
  float similarity = 0;
};

/// Finds places by the inner product of unit embeddings. FAISS searches 8-bit codes mapped from
/// disk, in clusters whose number follows the gazetteer's size, and the best are scored again
/// exactly. Thread-safe.
class VectorIndex {
 public:
  /// Writes an index of `vectors`, which lie end to end. `keys` are kept with them, one for each,
  /// to recognise a place in a later gazetteer. Throws Error if it cannot be written.
  static VectorIndex create(const std::filesystem::path& file, std::span<const float> vectors,
                            std::span<const uint64_t> keys, size_t threads);
  explicit VectorIndex(std::shared_ptr<const ArrayFile> file);
  VectorIndex(VectorIndex&&) noexcept;
  ~VectorIndex();

  /// Searches every place, on the GPU, from now on. Throws Error in a build without CUDA.
  void move_to_gpu();

  [[nodiscard]] size_t width() const;
  [[nodiscard]] std::span<const uint64_t> keys() const;
  void read_vector(PlaceIndex place, std::span<float> out) const;
  [[nodiscard]] float similarity(std::span<const float> query, PlaceIndex place) const;

  /// The `count` nearest places to each of the queries, which lie end to end. Nearest first.
  [[nodiscard]] std::vector<std::vector<Neighbour>> search(std::span<const float> queries,
                                                           size_t count) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::kb
