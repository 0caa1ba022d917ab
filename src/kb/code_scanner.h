#pragma once

#include <faiss/IndexScalarQuantizer.h>

namespace zouave::kb {

/// FAISS's clustered index of 8-bit codes, with a vectorised scan: FAISS is built for any x86-64,
/// and so compares codes one byte at a time.
struct ClusteredCodes final : faiss::IndexIVFScalarQuantizer {
  ClusteredCodes(faiss::Index* centroids, size_t cluster_count);

  faiss::InvertedListScanner* get_InvertedListScanner(
      bool store_pairs, const faiss::IDSelector* selector,
      const faiss::IVFSearchParameters* parameters) const override;
};

}  // namespace zouave::kb
