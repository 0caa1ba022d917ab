#pragma once

#include <absl/hash/hash.h>

#include <list>
#include <mutex>
#include <unordered_map>

#include "zouave/link/pipeline.h"
#include "zouave/server/batcher.h"

namespace zouave::server {

/// The latest readings, for retweets and copies of the very same text. Thread-safe.
class RepeatCache {
 public:
  explicit RepeatCache(size_t capacity_bytes) : capacity_bytes_(capacity_bytes) {}

  /// Null if it is not there.
  SharedReading find(const link::Query& query);
  void insert(const link::Query& query, SharedReading reading);

 private:
  using Key = std::tuple<std::string_view, link::Rerank, bool>;
  struct Entry {
    std::string text;
    link::QueryOptions options;
    SharedReading reading;
    size_t bytes;
  };
  static Key key_of(const link::Query& query) {
    return {query.text, query.options.rerank, query.options.name_lookup};
  }

  size_t capacity_bytes_;
  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The last used first.
  std::unordered_map<Key, std::list<Entry>::iterator, absl::Hash<Key>> by_key_;
  size_t used_bytes_ = 0;
};

}  // namespace zouave::server
