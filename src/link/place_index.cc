#include "place_index.h"

#include <spdlog/spdlog.h>

#include <cmath>
#include <format>

#include "zouave/base/files.h"

namespace zouave::link {

kb::VectorIndex cached_place_index(const nn::Network& network, const std::string& encoder_hash,
                                   const Inputs& inputs, const kb::Gazetteer& gazetteer,
                                   const PipelineOptions& options) {
  // Everything that an embedding depends on. Moving a place does not make it stale.
  std::string key = std::format("{} {} {}", Bundle::kFormatVersion, encoder_hash,
                                static_cast<int>(options.precision));
  for (kb::PlaceIndex place = 0; place < gazetteer.size(); ++place) {
    const kb::Place& entry = gazetteer[place];
    key.append("\n").append(entry.name).append("\t").append(entry.description);
    key += std::to_string(std::lround(2 * gazetteer.prominence(place)));
  }
  const auto file = options.cache / "indexes" / sha256(key);
  if (auto index = kb::VectorIndex::load(file, gazetteer.size())) return std::move(*index);

  spdlog::info("Indexing {} places; later starts will find them in the cache", gazetteer.size());
  const std::vector<float> vectors =
      embed_places(network, inputs, gazetteer.size(), options.threads);
  kb::VectorIndex index(vectors, vectors.size() / gazetteer.size());
  try {
    index.save(file);
  } catch (const std::runtime_error& failure) {
    spdlog::warn("The index is not cached: {}", failure.what());
  }
  return index;
}

}  // namespace zouave::link
