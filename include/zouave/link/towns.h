#pragma once

#include "zouave/kb/catalog.h"
#include "zouave/link/reading.h"

namespace zouave::link {

/// A street, a school or a gymnasium is known by its town. Once a post's towns are pinned, this
/// gives each such mention the namesake in its town, takes away a place that is elsewhere, and sets
/// `within` where there is none.
void settle_local_places(Reading& reading, const kb::Catalog& catalog, float min_confidence);

}  // namespace zouave::link
