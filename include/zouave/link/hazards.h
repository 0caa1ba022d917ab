#pragma once

#include "zouave/link/reading.h"

namespace zouave::link {

/// The hazard that a RISKNAT mention names, by the words of `resources/hazards.tsv`.
std::optional<Concept> hazard_named(std::string_view mention);

}  // namespace zouave::link
