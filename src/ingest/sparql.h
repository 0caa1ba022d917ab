#pragma once

#include <map>

#include "zouave/ingest/wikidata_places.h"

namespace zouave::ingest {

/// The values of one result row by variable; an unbound variable is absent.
using SparqlRow = std::map<std::string, std::string>;

std::vector<SparqlRow> run_query(const QueryService& service, const std::string& query);

}  // namespace zouave::ingest
