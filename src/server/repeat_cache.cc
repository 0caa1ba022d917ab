#include "repeat_cache.h"

#include <format>

#include "zouave/io/messages.h"

namespace zouave::server {
namespace {

std::string key_of(const link::Query& query) {
  return std::format("{}{:d}{}", static_cast<int>(query.options.rerank), query.options.name_lookup,
                     query.text);
}

// A call holds all its readings until its last post is done.
SharedReading trimmed(link::Reading reading) {
  reading.passage = {};
  for (link::Mention& mention : reading.mentions) mention.candidates.shrink_to_fit();
  return std::make_shared<const link::Reading>(std::move(reading));
}

}  // namespace

std::vector<SharedReading> RepeatCache::score(std::span<const Item> items) {
  std::vector<SharedReading> readings(items.size());
  std::vector<link::Query> queries;
  for (size_t i = 0; i < items.size(); ++i) {
    const link::Query query{items[i].post->text(), io::options_of(*items[i].request)};
    readings[i] = find(key_of(query));
    if (!readings[i]) queries.push_back(query);
  }
  std::vector<link::Reading> scored = pipeline_.score(queries);
  for (size_t i = 0, next = 0; i < items.size(); ++i) {
    if (readings[i]) continue;
    readings[i] = trimmed(std::move(scored[next]));
    insert(key_of(queries[next++]), readings[i]);
  }
  return readings;
}

SharedReading RepeatCache::find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->reading;
}

void RepeatCache::insert(std::string key, SharedReading reading) {
  size_t bytes = 256 + key.size() + sizeof(char32_t) * reading->text.capacity();
  for (const link::Mention& mention : reading->mentions)
    bytes += sizeof mention + sizeof(link::Candidate) * mention.candidates.size();
  const std::scoped_lock lock(mutex_);
  if (!reading->error.empty() || bytes > capacity_bytes_ || by_key_.contains(key)) return;
  entries_.emplace_front(std::move(key), std::move(reading), bytes);
  by_key_[entries_.front().key] = entries_.begin();
  for (used_bytes_ += bytes; used_bytes_ > capacity_bytes_; entries_.pop_back()) {
    used_bytes_ -= entries_.back().bytes;
    by_key_.erase(entries_.back().key);
  }
}

}  // namespace zouave::server
