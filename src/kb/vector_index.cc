#include "zouave/kb/vector_index.h"

#include <faiss/IndexFlat.h>

#include <faiss/utils/distances.h>
#ifdef ZOUAVE_WITH_CUDA
#include <faiss/gpu/GpuIndexFlat.h>
#include <faiss/gpu/StandardGpuResources.h>
#endif

#include <algorithm>
#include <cmath>
#include <mutex>

#include "clusters.h"
#include "code_scanner.h"
#include "zouave/base/error.h"

namespace zouave::kb {
namespace {

enum Array : uint8_t { kKeys, kVectors, kScale, kCentroids, kStarts, kMembers, kCodes };

struct MappedLists final : faiss::ReadOnlyInvertedLists {
  MappedLists(const ArrayFile& file, size_t width)
      : ReadOnlyInvertedLists(file.array<uint64_t>(kStarts).size() - 1, width),
        starts(file.array<uint64_t>(kStarts)),
        members(file.array<faiss::idx_t>(kMembers)),
        codes(file.array<uint8_t>(kCodes)) {}

  [[nodiscard]] size_t list_size(size_t list) const override {
    return starts[list + 1] - starts[list];
  }
  [[nodiscard]] const uint8_t* get_codes(size_t list) const override {
    return codes.data() + starts[list] * code_size;
  }
  [[nodiscard]] const faiss::idx_t* get_ids(size_t list) const override {
    return members.data() + starts[list];
  }

  std::span<const uint64_t> starts;
  std::span<const faiss::idx_t> members;
  std::span<const uint8_t> codes;
};

}  // namespace

struct VectorIndex::State {
  explicit State(std::shared_ptr<const ArrayFile> opened) : file(std::move(opened)) {
    centroids.add(static_cast<faiss::idx_t>(lists.nlist), file->array<float>(kCentroids).data());
    clustered.replace_invlists(&lists);
    clustered.is_trained = true;
    clustered.ntotal = std::ssize(lists.members);
    clustered.nprobe = std::max<size_t>(48, lists.nlist / 20);
  }

  // One query at a time: FAISS's last digits, and so its choice of clusters, vary with the batch.
  void search_clusters(std::span<const float> query, std::span<faiss::idx_t> places) const {
    std::vector<float> levels;
    for (const float value : query) levels.push_back(Clusters::level_of(value, scale));
    std::vector<float> distances(places.size());
    clustered.search(1, levels.data(), std::ssize(places), distances.data(), places.data());
  }

  std::shared_ptr<const ArrayFile> file;
  size_t width = file->array<float>(kVectors).size() / file->array<uint64_t>(kKeys).size();
  float scale = file->array<float>(kScale)[0];
  MappedLists lists{*file, width};
  faiss::IndexFlatL2 centroids{static_cast<faiss::idx_t>(width)};
  ClusteredCodes clustered{&centroids, lists.nlist};
#ifdef ZOUAVE_WITH_CUDA
  std::optional<faiss::gpu::StandardGpuResources> gpu_resources;
#endif
  std::unique_ptr<faiss::Index> on_gpu;
  std::mutex gpu_mutex;  // A GPU index is not thread-safe, even to search.
};

VectorIndex VectorIndex::create(const std::filesystem::path& file, std::span<const float> vectors,
                                std::span<const uint64_t> keys, size_t threads) {
  const Clusters clusters(vectors, vectors.size() / keys.size(), threads);
  const auto bytes = [](const auto& values) { return std::as_bytes(std::span(values)); };
  return VectorIndex(ArrayFile::create(
      file,
      {bytes(keys), bytes(vectors), bytes(std::span(&clusters.scale, 1)), bytes(clusters.centroids),
       bytes(clusters.starts), bytes(clusters.members), bytes(clusters.codes)}));
}

VectorIndex::VectorIndex(std::shared_ptr<const ArrayFile> file)
    : state_(std::make_unique<State>(std::move(file))) {}
VectorIndex::VectorIndex(VectorIndex&&) noexcept = default;
VectorIndex::~VectorIndex() = default;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): not in a CUDA build.
void VectorIndex::move_to_gpu() {
#ifdef ZOUAVE_WITH_CUDA
  faiss::gpu::GpuIndexFlatConfig config;
  config.useFloat16 = true;
  state_->on_gpu = std::make_unique<faiss::gpu::GpuIndexFlatIP>(&state_->gpu_resources.emplace(),
                                                                static_cast<int>(width()), config);
  state_->on_gpu->add(std::ssize(keys()), state_->file->array<float>(kVectors).data());
#else
  throw Error("this build has no CUDA support; set ZOUAVE_TOOLCHAIN=cuda to make one");
#endif
}

size_t VectorIndex::width() const { return state_->width; }

std::span<const uint64_t> VectorIndex::keys() const { return state_->file->array<uint64_t>(kKeys); }

void VectorIndex::read_vector(PlaceIndex place, std::span<float> out) const {
  state_->file->read(kVectors, place * width() * sizeof(float),
                     std::as_writable_bytes(out.first(width())));
}

float VectorIndex::similarity(std::span<const float> query, PlaceIndex place) const {
  std::vector<float> vector(width());
  read_vector(place, vector);
  return faiss::fvec_inner_product(query.data(), vector.data(), width());
}

std::vector<std::vector<Neighbour>> VectorIndex::search(std::span<const float> queries,
                                                        size_t count) const {
  const size_t fetched = 3 * count;
  std::vector<std::vector<Neighbour>> found(queries.size() / width());
  std::vector<faiss::idx_t> places(found.size() * fetched);
  if (state_->on_gpu && !found.empty()) {
    const std::scoped_lock lock(state_->gpu_mutex);
    state_->on_gpu->assign(std::ssize(found), queries.data(), places.data(),
                           static_cast<faiss::idx_t>(fetched));
  }
  for (size_t i = 0; i < found.size(); ++i) {
    const auto query = queries.subspan(i * width(), width());
    const auto nearest = std::span(places).subspan(i * fetched, fetched);
    if (!state_->on_gpu) state_->search_clusters(query, nearest);
    for (const faiss::idx_t label : nearest) {
      const auto place = static_cast<PlaceIndex>(label);
      if (label >= 0) found[i].push_back({place, similarity(query, place)});
    }
    std::ranges::sort(found[i], {},
                      [](const Neighbour& n) { return std::pair(-n.similarity, n.place); });
    found[i].resize(std::min(count, found[i].size()));
  }
  return found;
}

}  // namespace zouave::kb
