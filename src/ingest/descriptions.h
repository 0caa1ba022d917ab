#pragma once

#include <vector>

#include "zouave/kb/place.h"

namespace zouave::ingest {

/// A country's French name from its ISO 3166-1 code, or the code if it has none.
std::string french_country_name(const std::string& code);

/// Describes each place from its kind and parent, in the wording that the entity encoder learned.
void describe_places(std::vector<kb::Place>& places);

}  // namespace zouave::ingest
