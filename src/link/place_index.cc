#include "zouave/link/place_index.h"

#include <absl/container/flat_hash_map.h>
#include <spdlog/spdlog.h>

#include <cmath>
#include <numeric>

#include "zouave/base/environment.h"
#include "zouave/base/hash.h"

namespace zouave::link {
namespace {

// Everything of a place that its embedding depends on. Moving it does not make that stale.
uint64_t embedding_key(const kb::Gazetteer& gazetteer, kb::PlaceIndex place) {
  return Hash()
      .add(gazetteer[place].name)
      .add(gazetteer[place].description)
      .add(std::to_string(std::lround(2 * gazetteer.prominence(place))))
      .value();
}

// Fills in the vectors that earlier indexes have, and returns the places that they lack.
std::vector<kb::PlaceIndex> reuse_vectors(const std::vector<std::filesystem::path>& indexes,
                                          std::span<const uint64_t> keys,
                                          std::span<float> vectors) {
  std::vector<kb::PlaceIndex> missing(keys.size());
  std::ranges::iota(missing, 0);
  for (const auto& path : indexes) {
    auto file = missing.empty() ? nullptr : ArrayFile::open(path);
    if (!file) continue;
    const kb::VectorIndex earlier(std::move(file));
    absl::flat_hash_map<uint64_t, kb::PlaceIndex> rows;
    for (kb::PlaceIndex row = 0; row < earlier.keys().size(); ++row)
      rows[earlier.keys()[row]] = row;
    std::erase_if(missing, [&](kb::PlaceIndex place) {
      const auto row = rows.find(keys[place]);
      if (row != rows.end())
        earlier.read_vector(row->second, vectors.subspan(place * kEmbeddingWidth));
      return row != rows.end();
    });
  }
  return missing;
}

}  // namespace

std::filesystem::path place_index_path(const std::string& encoder_hash, const kb::Catalog& catalog,
                                       const PipelineOptions& options) {
  // A GPU takes the CPU's embeddings, which an image can make without one.
  const bool is_reference = options.precision == nn::Precision::kFloat32;
  return options.cache / "indexes" /
         std::format("{:.16}-{}", encoder_hash, is_reference ? "fp32" : "int8") / catalog.hash;
}

kb::VectorIndex cached_place_index(const nn::Network& network, const std::string& encoder_hash,
                                   const Inputs& inputs, const kb::Catalog& catalog,
                                   const PipelineOptions& options) {
  const auto path = place_index_path(encoder_hash, catalog, options);
  const auto name = path.lexically_relative(options.cache);
  if (auto file = ArrayFile::open_any(cached_paths(options.cache, name)))
    return kb::VectorIndex(std::move(file));

  std::vector<uint64_t> keys(catalog.gazetteer.size());
  for (kb::PlaceIndex place = 0; place < keys.size(); ++place)
    keys[place] = embedding_key(catalog.gazetteer, place);
  std::vector<float> vectors(keys.size() * kEmbeddingWidth);
  std::vector<std::filesystem::path> earlier;
  for (const auto& folder : cached_paths(options.cache, name.parent_path()))
    std::ranges::copy(ArrayFile::list(folder), std::back_inserter(earlier));
  const std::vector<kb::PlaceIndex> missing = reuse_vectors(earlier, keys, vectors);
  spdlog::info("Embedding {} of {} places; later starts will find them in the cache",
               missing.size(), keys.size());
  embed_places(network, inputs, missing, options.threads, vectors);
  return kb::VectorIndex::create(path, vectors, keys, options.threads);
}

}  // namespace zouave::link
