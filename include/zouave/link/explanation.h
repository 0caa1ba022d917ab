#pragma once

#include <ostream>

#include "zouave/link/pipeline.h"

namespace zouave::link {

/// Says in words how a post is read: each mention, its candidates, and why it has a place or none.
void explain(const Pipeline& pipeline, const Query& post, std::ostream& out);

}  // namespace zouave::link
