#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "zouave/kb/catalog.h"
#include "zouave/kb/vector_index.h"
#include "zouave/link/bundle.h"
#include "zouave/link/encoders.h"
#include "zouave/link/scorer.h"

namespace zouave::link {

constexpr size_t kMaxPostBytes = size_t{64} * 1024;

enum class Rerank : uint8_t {
  kAuto,    ///< Only mentions in doubt, and only their plausible candidates.
  kAlways,  ///< Ten pairs for every place mention: over ten times the work.
  kNever,
};

struct QueryOptions {
  Rerank rerank = Rerank::kAuto;
  float min_confidence = kDefaultMinConfidence;
  /// Without it, candidates come from FAISS alone, in its order or the cross-encoder's, and
  /// confidence is not calibrated. It is there to measure the encoders.
  bool name_lookup = true;
};

struct Query {
  std::string_view text;
  QueryOptions options;
};

struct PipelineOptions {
  nn::Device device = nn::Device::kCpu;
  nn::Precision precision = nn::Precision::kInt8;
  /// Where place embeddings are kept. Making them takes about a minute of one core for 50,000.
  std::filesystem::path cache;
  size_t threads = 1;  ///< For making them.
};

/// The way from a post's text to its places. Thread-safe: a call runs on its caller's thread, and
/// a post's answer does not depend on the other posts of the call.
class Pipeline {
 public:
  /// A bundle that has no scorer yet can `retrieve` and `rerank`, but not `locate`.
  Pipeline(const Bundle& bundle, kb::Catalog catalog, const PipelineOptions& options);
  ~Pipeline();

  /// One reading for each query. A post that cannot be read gets an error in its own.
  [[nodiscard]] std::vector<Reading> locate(std::span<const Query> queries) const;

  /// Is told the name of each stage as it ends.
  using StageObserver = std::function<void(const char*)>;
  /// `locate` up to the candidates' probabilities, which is nearly all of its work.
  [[nodiscard]] std::vector<Reading> score(
      std::span<const Query> queries, const StageObserver& on_stage_end = [](const char*) {}) const;
  /// The rest: gives the trusted candidates to their mentions as places.
  void decide(Reading& reading, const QueryOptions& options) const;

  /// The first steps alone: mentions, with their unscored candidates.
  [[nodiscard]] std::vector<Reading> retrieve(
      std::span<const Query> queries, const StageObserver& on_stage_end = [](const char*) {}) const;

  struct Pairs {
    const Reading* reading;
    Mention* mention;
    size_t count;  ///< Of the mention's first candidates.
  };
  /// Sets those candidates' pair scores.
  void rerank(std::span<const Pairs> requests) const;

  [[nodiscard]] const kb::Gazetteer& gazetteer() const { return catalog_.gazetteer; }
  [[nodiscard]] const kb::Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Scorer& scorer() const;

 private:
  [[nodiscard]] Reading read(std::string_view text) const;

  kb::Catalog catalog_;
  text::Tokenizer tokenizer_;
  Inputs inputs_;
  std::unique_ptr<const nn::Network> network_;
  kb::VectorIndex index_;
  std::optional<Scorer> scorer_;
};

}  // namespace zouave::link
