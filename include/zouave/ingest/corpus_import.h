#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace zouave::ingest {

enum class CorpusFormat : uint8_t { kWikipedia, kHipe, kConll, kBrat, kLabelStudio };

struct ImportOptions {
  CorpusFormat format = CorpusFormat::kConll;
  std::vector<std::filesystem::path> inputs;  ///< Files, folders or archives.
  std::filesystem::path wikidata_dump;        ///< For the types of Wikipedia's links.
  /// A corpus's label and ours, or "-" to drop it, before those of `resources/corpus_labels.tsv`.
  std::map<std::string, std::string> labels;
  std::filesystem::path output = "-";
  std::filesystem::path work_folder;
};

struct ImportCounts {
  size_t posts = 0;
  size_t mentions = 0;
  size_t faults = 0;  ///< Records that were logged and skipped.
};

/// Writes labelled posts in the training format. Throws Error on an unknown label, or if there is
/// no post.
ImportCounts import_corpus(const ImportOptions& options);

}  // namespace zouave::ingest
