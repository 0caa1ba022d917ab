#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <thread>

namespace zouave::ingest {

struct QueryService {
  std::string url = "https://query.wikidata.org/sparql";
  size_t page_size = 5000;  ///< The service allows a query 60 s.
  std::function<void(std::chrono::seconds)> wait = [](std::chrono::seconds time) {
    std::this_thread::sleep_for(time);
  };
};

struct BuildOptions {
  std::filesystem::path wikidata_dump;  ///< Without one, the query service is asked.
  QueryService service;
  std::filesystem::path wikipedia_dump;  ///< Optional: descriptions and more aliases.
  std::set<std::string> countries;       ///< ISO codes. None means all, of a dump.
  std::set<std::string> kinds;           ///< None means all.
  std::filesystem::path output;
};

/// Writes a gazetteer, whole or not at all, and returns how many places it has. What a stopped or
/// failed run has read stays in `<output>.work` for the next. Throws Error.
size_t build_gazetteer(const BuildOptions& options);

/// The same for the default gazetteer. A kind of site whose query keeps failing is left out, with a
/// warning.
void build_default_gazetteer(const QueryService& service, const std::filesystem::path& output);

}  // namespace zouave::ingest
