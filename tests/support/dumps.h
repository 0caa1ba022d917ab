#pragma once

#include <nlohmann/json.hpp>

#include "support/process.h"

namespace zouave::testing {

/// A Wikidata statement with a value.
nlohmann::json statement(const nlohmann::json& value, const std::string& rank = "normal");

/// A line of a Wikidata JSON dump. `claims` has statements, or an item's id or a string, by
/// property.
std::string entity_line(const std::string& id, const std::string& label, nlohmann::json claims);

nlohmann::json earth_point(const nlohmann::json& latitude, double longitude);

/// A small dump with odd snaks, packed by `compressor`, such as "gzip".
std::string small_wikidata_dump(const TemporaryFolder& folder, const std::string& compressor);

/// An Enterprise HTML dump of two members about the same places.
std::string small_wikipedia_dump(const TemporaryFolder& folder);

}  // namespace zouave::testing
