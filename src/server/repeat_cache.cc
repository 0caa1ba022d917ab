#include "repeat_cache.h"

namespace zouave::server {

SharedReading RepeatCache::find(const link::Query& query) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key_of(query));
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->reading;
}

void RepeatCache::insert(const link::Query& query, SharedReading reading) {
  size_t bytes = 256 + query.text.size() + sizeof(char32_t) * reading->text.capacity();
  for (const link::Mention& mention : reading->mentions)
    bytes += sizeof mention + sizeof(link::Candidate) * mention.candidates.size();
  const std::scoped_lock lock(mutex_);
  if (!reading->error.empty() || bytes > capacity_bytes_ || by_key_.contains(key_of(query))) return;
  entries_.emplace_front(std::string(query.text), query.options, std::move(reading), bytes);
  by_key_[key_of({entries_.front().text, query.options})] = entries_.begin();
  for (used_bytes_ += bytes; used_bytes_ > capacity_bytes_; entries_.pop_back()) {
    used_bytes_ -= entries_.back().bytes;
    by_key_.erase(key_of({entries_.back().text, entries_.back().options}));
  }
}

}  // namespace zouave::server
