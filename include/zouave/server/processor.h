#pragma once

#include "zouave/link/pipeline.h"
#include "zouave/server/batcher.h"

namespace zouave::server {

/// Answers a Batcher's items with a pipeline, which must outlive it.
Batcher::Processor processor_for(const link::Pipeline& pipeline);

}  // namespace zouave::server
