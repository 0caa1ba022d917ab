#include "code_scanner.h"

#include <faiss/utils/Heap.h>

#include <vector>

#include "zouave/base/simd.h"

namespace zouave::kb {
namespace {

ZOUAVE_FOR_EACH_CPU void squared_distances(const std::vector<int16_t>& query, const uint8_t* codes,
                                           size_t count, int32_t* out) {
  const size_t width = query.size();
  for (size_t code = 0; code < count; ++code, codes += width) {
    // A large index comes from memory, and the CPU does not look ahead past a page.
    constexpr size_t kAheadBytes = 2048;
    __builtin_prefetch(codes + kAheadBytes);
    __builtin_prefetch(codes + kAheadBytes + 64);
    int32_t sum = 0;
    for (size_t i = 0; i < width; ++i) {
      const auto gap = static_cast<int16_t>(query[i] - codes[i]);
      sum += gap * gap;
    }
    out[code] = sum;
  }
}

struct Scanner final : faiss::InvertedListScanner {
  explicit Scanner(size_t width) { code_size = width; }

  void set_query(const float* levels) override { query.assign(levels, levels + code_size); }
  void set_list(faiss::idx_t list, float /*distance*/) override { list_no = list; }

  float distance_to_code(const uint8_t* code) const override {
    int32_t distance = 0;
    squared_distances(query, code, 1, &distance);
    return static_cast<float>(distance);
  }

  size_t scan_codes(size_t count, const uint8_t* codes, const faiss::idx_t* ids, float* heap,
                    faiss::idx_t* labels, size_t wanted) const override {
    std::vector<int32_t> distances(count);
    squared_distances(query, codes, count, distances.data());
    size_t updates = 0;
    for (size_t i = 0; i < count; ++i) {
      if (static_cast<float>(distances[i]) >= heap[0]) continue;
      faiss::maxheap_replace_top(wanted, heap, labels, static_cast<float>(distances[i]), ids[i]);
      ++updates;
    }
    return updates;
  }

  std::vector<int16_t> query;
};

}  // namespace

ClusteredCodes::ClusteredCodes(faiss::Index* centroids, size_t cluster_count)
    : IndexIVFScalarQuantizer(centroids, centroids->d, cluster_count,
                              faiss::ScalarQuantizer::QT_8bit_direct, faiss::METRIC_L2, false) {}

faiss::InvertedListScanner* ClusteredCodes::get_InvertedListScanner(
    bool /*store_pairs*/, const faiss::IDSelector* /*selector*/,
    const faiss::IVFSearchParameters* /*parameters*/) const {
  return new Scanner(code_size);
}

}  // namespace zouave::kb
