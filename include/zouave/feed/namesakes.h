#pragma once

#include <functional>

#include "zouave/kb/catalog.h"
#include "zouave/link/reading.h"

namespace zouave::feed {

/// How strongly something outside the post points to a place, from 0 to 1.
using Affinity = std::function<double(kb::PlaceIndex)>;

/// The places that a scored post settles by itself, beyond doubt and without a guess between
/// namesakes.
std::vector<kb::PlaceIndex> sure_places(const link::Reading& reading, const kb::Catalog& catalog);

/// Shifts the probabilities of each mention whose namesakes the post leaves open. A mention that
/// another place or a number of the post speaks for stays as it is.
void settle_namesakes(link::Reading& reading, const kb::Catalog& catalog, const Affinity& affinity);

}  // namespace zouave::feed
