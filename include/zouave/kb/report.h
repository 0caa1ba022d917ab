#pragma once

#include <ostream>

#include "zouave/kb/catalog.h"

namespace zouave::kb {

/// How many places there are of each kind.
void report_kinds(const Gazetteer& gazetteer, std::ostream& out);

/// All that is known of one place, with the spellings that lead to it. Throws Error for an unknown
/// id.
void report_place(const Gazetteer& gazetteer, std::string_view id, std::ostream& out);

/// The places that a name matches, and how.
void report_matches(const Catalog& catalog, std::string_view name, std::ostream& out);

/// "Le Teil (Ardèche), commune, Q384423"
std::string summary_of(const Gazetteer& gazetteer, PlaceIndex place);

}  // namespace zouave::kb
