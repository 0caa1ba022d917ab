#pragma once

#include "zouave/records/columns.h"
#include "zouave/records/json_reader.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::io {

/// The posts of a record as a social network's API gives it: several for a page of results, none
/// for a deletion or a like. A post has no text if its record has none.
std::vector<v1::Post> posts_in(simdjson::dom::element record);

v1::Post post_from(records::Fields fields);

/// The posts of one such record, with its `feed` and its `min_confidence`. Throws Error if it is
/// not JSON, or if a post has no text.
v1::LocateRequest request_in(std::string_view json);

}  // namespace zouave::io
