#pragma once

#include "zouave/link/pipeline.h"

namespace zouave::link {

std::filesystem::path place_index_path(const std::string& encoder_hash, const kb::Catalog& catalog,
                                       const PipelineOptions& options);

/// The index of the catalog's embeddings: from the cache, or made now and put there. Places that an
/// earlier index of the cache has are not embedded again.
kb::VectorIndex cached_place_index(const nn::Network& network, const std::string& encoder_hash,
                                   const Inputs& inputs, const kb::Catalog& catalog,
                                   const PipelineOptions& options);

}  // namespace zouave::link
