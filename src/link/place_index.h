#pragma once

#include "zouave/link/pipeline.h"

namespace zouave::link {

/// The index of the gazetteer's embeddings: from the cache, or made now and put there.
kb::VectorIndex cached_place_index(const nn::Network& network, const std::string& encoder_hash,
                                   const Inputs& inputs, const kb::Gazetteer& gazetteer,
                                   const PipelineOptions& options);

}  // namespace zouave::link
