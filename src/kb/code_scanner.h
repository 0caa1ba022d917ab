#pragma once

#include <faiss/IndexScalarQuantizer.h>

namespace zouave::kb {

/// FAISS's clustered index of 8-bit codes, with a vectorised scan: conda-forge's FAISS is built
/// without AVX, and compares codes one byte at a time.
struct ClusteredCodes final : faiss::IndexIVFScalarQuantizer {
  ClusteredCodes(faiss::Index* centroids, size_t cluster_count);

  faiss::InvertedListScanner* get_InvertedListScanner(bool store_pairs,
                                                      const faiss::IDSelector* selector
#if FAISS_VERSION_MINOR > 10
                                                      ,
                                                      const faiss::IVFSearchParameters* parameters
#endif
  ) const override;
};

}  // namespace zouave::kb
