#include "zouave/kb/vector_index.h"

#include <faiss/IndexFlat.h>
#include <faiss/utils/distances.h>
#ifdef ZOUAVE_WITH_CUDA
#include <faiss/gpu/GpuCloner.h>
#include <faiss/gpu/StandardGpuResources.h>
#endif

#include <algorithm>
#include <mutex>
#include <ostream>

#include "zouave/base/error.h"
#include "zouave/base/files.h"

namespace zouave::kb {

struct VectorIndex::State {
  explicit State(size_t width) : flat(static_cast<faiss::idx_t>(width)) {}

  faiss::IndexFlatIP flat;
#ifdef ZOUAVE_WITH_CUDA
  std::optional<faiss::gpu::StandardGpuResources> gpu_resources;
#endif
  std::unique_ptr<faiss::Index> on_gpu;
  std::mutex gpu_mutex;  // A GPU index is not thread-safe, even to search.
};

VectorIndex::VectorIndex(std::span<const float> vectors, size_t width)
    : state_(std::make_unique<State>(width)) {
  faiss::distance_compute_blas_threshold =
      3;  // The default, 20, leaves most batches on the slow path.
  state_->flat.add(static_cast<faiss::idx_t>(vectors.size() / width), vectors.data());
}

VectorIndex::VectorIndex(VectorIndex&&) noexcept = default;
VectorIndex::~VectorIndex() = default;

// The file is the SHA-256 of the vectors in hexadecimal, then the vectors.
std::optional<VectorIndex> VectorIndex::load(const std::filesystem::path& file,
                                             size_t place_count) {
  constexpr size_t kChecksumBytes = 64;
  if (!std::filesystem::exists(file)) return std::nullopt;
  const MappedFile mapped(file);
  if (mapped.bytes().size() <= kChecksumBytes) return std::nullopt;
  const std::string_view body = mapped.bytes().substr(kChecksumBytes);
  if (!mapped.bytes().starts_with(sha256(body))) return std::nullopt;
  const std::span vectors(reinterpret_cast<const float*>(body.data()), body.size() / sizeof(float));
  return VectorIndex(vectors, vectors.size() / place_count);
}

void VectorIndex::save(const std::filesystem::path& file) const {
  const std::string_view body(reinterpret_cast<const char*>(state_->flat.get_xb()),
                              state_->flat.codes.size());
  replace_file(file, [&](std::ostream& out) { out << sha256(body) << body; });
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): not in a CUDA build.
void VectorIndex::move_to_gpu() {
#ifdef ZOUAVE_WITH_CUDA
  state_->on_gpu.reset(
      faiss::gpu::index_cpu_to_gpu(&state_->gpu_resources.emplace(), 0, &state_->flat));
#else
  throw Error("this build has no CUDA support; set ZOUAVE_TOOLCHAIN=cuda to make one");
#endif
}

size_t VectorIndex::width() const { return static_cast<size_t>(state_->flat.d); }

float VectorIndex::similarity(std::span<const float> query, PlaceIndex place) const {
  return faiss::fvec_inner_product(query.data(), state_->flat.get_xb() + place * width(), width());
}

std::vector<std::vector<Neighbour>> VectorIndex::search(std::span<const float> queries,
                                                        size_t count) const {
  // FAISS's last digits vary with the batch. Scoring a few more places again, singly, removes that.
  const size_t fetched = count + 4;
  std::vector<std::vector<Neighbour>> found(queries.size() / width());
  if (found.empty()) return found;
  std::vector<float> scores(found.size() * fetched);
  std::vector<faiss::idx_t> places(scores.size());
  {
    const auto lock =
        state_->on_gpu ? std::unique_lock(state_->gpu_mutex) : std::unique_lock<std::mutex>();
    const faiss::Index& index = state_->on_gpu ? *state_->on_gpu : state_->flat;
    index.search(std::ssize(found), queries.data(), static_cast<faiss::idx_t>(fetched),
                 scores.data(), places.data());
  }
  for (size_t query = 0; query < found.size(); ++query) {
    for (const faiss::idx_t label : std::span(places).subspan(query * fetched, fetched)) {
      const auto place = static_cast<PlaceIndex>(label);
      if (label >= 0)
        found[query].push_back({place, similarity(queries.subspan(query * width()), place)});
    }
    std::ranges::sort(found[query], {},
                      [](const Neighbour& n) { return std::pair(-n.similarity, n.place); });
    found[query].resize(std::min(count, found[query].size()));
  }
  return found;
}

}  // namespace zouave::kb
