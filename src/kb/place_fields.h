#pragma once

#include "zouave/kb/place.h"
#include "zouave/records/columns.h"
#include "zouave/records/json_reader.h"

namespace zouave::kb {

/// Begins the id that is made up for a place without one.
constexpr std::string_view kOwnIdPrefix = "own:";

const records::Columns& place_columns();

/// The fields of a JSON record or of a GeoJSON feature. Throws Error if its shape is wrong.
records::Fields fields_of(simdjson::dom::element record);

/// Nothing for a hazard, which is not a place. Throws Error, naming the field.
std::optional<Place> place_from(records::Fields fields);

}  // namespace zouave::kb
