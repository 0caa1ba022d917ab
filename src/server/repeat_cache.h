#pragma once

#include <list>
#include <mutex>
#include <unordered_map>

#include "zouave/link/pipeline.h"
#include "zouave/server/batcher.h"

namespace zouave::server {

/// Scores a Batcher's items, and keeps the latest readings for retweets and copies of the very same
/// text. The pipeline must outlive it. Thread-safe.
class RepeatCache {
 public:
  RepeatCache(const link::Pipeline& pipeline, size_t capacity_bytes)
      : pipeline_(pipeline), capacity_bytes_(capacity_bytes) {}

  std::vector<SharedReading> score(std::span<const Item> items);

 private:
  struct Entry {
    std::string key;
    SharedReading reading;
    size_t bytes;
  };

  SharedReading find(const std::string& key);
  void insert(std::string key, SharedReading reading);

  const link::Pipeline& pipeline_;
  size_t capacity_bytes_;
  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The last used first.
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  size_t used_bytes_ = 0;
};

}  // namespace zouave::server
