#include "clusters.h"

#include <faiss/Clustering.h>
#include <faiss/IndexFlat.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "zouave/base/parallel.h"
#include "zouave/base/progress.h"

namespace zouave::kb {
namespace {

size_t cluster_count_for(size_t places) {
  constexpr size_t kMaxPlacesInOneCluster = 10'000;
  return places <= kMaxPlacesInOneCluster ? 1 : static_cast<size_t>(4 * std::sqrt(places));
}

float scale_for(std::span<const float> vectors) {
  float peak = 0.5F;  // Leaves room for the queries when there are few places.
  for (const float value : vectors) peak = std::max(peak, std::abs(value));
  return 127 / peak;
}

}  // namespace

float Clusters::level_of(float value, float scale) {
  return std::clamp(std::round(128 + value * scale), 0.0F, 255.0F);
}

Clusters::Clusters(std::span<const float> vectors, size_t width, size_t threads)
    : scale(scale_for(vectors)), centroids(width) {
  const size_t count = vectors.size() / width;
  const size_t cluster_count = cluster_count_for(count);
  std::vector<faiss::idx_t> cluster_of(count);
  if (cluster_count > 1) {
    faiss::IndexFlatL2 nearest(static_cast<faiss::idx_t>(width));
    faiss::Clustering k_means(static_cast<int>(width), static_cast<int>(cluster_count));
    k_means.niter = 10;
    k_means.min_points_per_centroid = 1;
    k_means.max_points_per_centroid = 64;
    k_means.train(static_cast<faiss::idx_t>(count), vectors.data(), nearest);
    centroids = std::move(k_means.centroids);
    Progress progress("Clustering places", count);
    for_each_slice(count, 4096, threads, [&](size_t begin, size_t end) {
      nearest.assign(static_cast<faiss::idx_t>(end - begin), &vectors[begin * width],
                     &cluster_of[begin]);
      progress.advance(end - begin);
    });
  }
  for (float& value : centroids) value = 128 + value * scale;

  members.resize(count);
  std::ranges::iota(members, 0);
  std::ranges::stable_sort(members, {}, [&](int64_t place) { return cluster_of[place]; });
  starts.resize(cluster_count + 1);
  codes.reserve(vectors.size());
  for (const int64_t place : members) {
    ++starts[cluster_of[place] + 1];
    for (const float value : vectors.subspan(place * width, width))
      codes.push_back(static_cast<uint8_t>(level_of(value, scale)));
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
}

}  // namespace zouave::kb
