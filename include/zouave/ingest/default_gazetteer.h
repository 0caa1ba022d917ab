#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace zouave::ingest {

struct GazetteerFiles {
  std::string name;  ///< For the log and for Info.
  std::vector<std::filesystem::path> paths;
};

struct DefaultGazetteerOptions {
  std::filesystem::path cache;
  bool offline = false;  ///< Do not try Wikidata.
  std::string wikidata_url;
};

/// A package's own gazetteer, else one that is made if the cache lacks it: "wikidata", or "offline"
/// when Wikidata is ruled out or has failed within the last day. Throws Error if neither can be
/// made.
GazetteerFiles default_gazetteer(const DefaultGazetteerOptions& options);

}  // namespace zouave::ingest
