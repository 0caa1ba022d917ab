#pragma once

#include "item_store.h"
#include "zouave/ingest/gazetteer_build.h"

namespace zouave::ingest {

enum class Wanted : uint8_t {
  kPlaces,    ///< Items with a point.
  kArticles,  ///< Items with a page on the French Wikipedia.
};

void read_wikidata_dump(const std::filesystem::path& dump, Wanted wanted, ItemStore& store);

/// The places of one kind, by the SPARQL pattern that binds ?item and perhaps ?code.
struct Selection {
  std::string kind;
  std::string pattern;
};

/// The selection for a kind in some countries. Throws Error for an unknown kind.
Selection select_kind(const std::string& kind, const std::set<std::string>& countries);

/// Asks for each page that the store lacks, and returns how many items there are. Retries a query
/// that is throttled, fails or is cut short. Throws Error if it keeps failing.
size_t query_wikidata(const QueryService& service, const Selection& selection, ItemStore& store);

/// The kinds of `resources/wikidata_types.tsv`.
std::vector<std::string> wikidata_kinds();

}  // namespace zouave::ingest
