#include "zouave/feed/feeds.h"

#include <re2/re2.h>

#include "zouave/base/error.h"
#include "zouave/base/hash.h"
#include "zouave/io/times.h"

namespace zouave::feed {
namespace {

struct Fingerprint {
  uint64_t whole_key;
  uint64_t start_key;
  bool is_repost;
};

// Copies differ in their links, case and punctuation.
Fingerprint fingerprint_of(const v1::Post& post) {
  constexpr size_t kStartLetters = 70;
  static const RE2 kRetweet(R"((?i)^(\s*RT\s+@[\w.@-]+:?)+)");
  static const RE2 kLink(R"(https?://\S*)");
  std::string words = post.text();
  const bool is_retweet = RE2::Replace(&words, kRetweet, "");
  RE2::GlobalReplace(&words, kLink, "");
  const std::string key = text::name_key(words);
  return {Hash().add(key).value(), Hash().add(key.substr(0, kStartLetters)).add("…").value(),
          is_retweet || post.is_repost()};
}

}  // namespace

Feed::Entry* Feed::original_of(uint64_t key, absl::Time time) {
  const auto found = by_key_.find(key);
  const bool is_recent = found != by_key_.end() &&
                         absl::AbsDuration(time - found->second->report->time) <= absl::Hours(24);
  return is_recent ? found->second : nullptr;
}

void Feed::add(const v1::Post& post, link::Reading& reading, const kb::Catalog& catalog,
               const std::function<void(const Affinity&)>& decide) {
  const absl::Time arrival = limits_.clock();
  const absl::Time time = post.created_at().empty() ? arrival : io::parse_time(post.created_at());
  const auto [whole_key, start_key, is_repost] = fingerprint_of(post);
  const std::vector<kb::PlaceIndex> sure = sure_places(reading, catalog);

  const std::scoped_lock lock(mutex_);
  memory_.follow(catalog);
  decide([&](kb::PlaceIndex place) { return memory_.affinity(place, time, catalog.gazetteer); });
  auto report = std::make_shared<const Report>(Report::of(post, time, reading, catalog));
  Entry* original = original_of(whole_key, time);
  if (Entry* same_start = original_of(start_key, time);
      original == nullptr && same_start != nullptr && (is_repost || same_start->is_repost))
    original = same_start;
  if (!is_repost && (original == nullptr || original->is_repost)) {
    for (const kb::PlaceIndex place : sure) {
      if (std::ranges::count(report->pins, place, &Report::Pin::place) > 0)
        memory_.remember(place, time, catalog.gazetteer);
    }
  }
  ++version_;
  if (original != nullptr) {
    ++repeats_;
    // An original that comes after its copies still counts where it belongs.
    if (time < original->report->time || (original->is_repost && !is_repost))
      original->report = std::move(report);
    if (!is_repost && std::exchange(original->is_repost, false)) {
      by_key_.erase(std::exchange(original->whole_key, whole_key));
      by_key_[whole_key] = original;
    }
    return;
  }
  by_key_[whole_key] = by_key_[start_key] =
      &entries_.emplace_back(std::move(report), arrival, whole_key, start_key, is_repost);
  if (entries_.size() > limits_.posts) drop_first();
}

void Feed::drop_first() {
  const Entry& first = entries_.front();
  for (const uint64_t key : {first.whole_key, first.start_key}) {
    if (const auto found = by_key_.find(key); found != by_key_.end() && found->second == &first)
      by_key_.erase(found);
  }
  entries_.pop_front();
  ++version_;
}

Feed::Snapshot Feed::snapshot(const kb::Catalog& catalog) {
  const std::scoped_lock lock(mutex_);
  Snapshot snapshot{.repeats = repeats_};
  const size_t key = key_of(catalog);
  for (Entry& entry : entries_) {
    if (entry.report->catalog_key != key)
      entry.report = std::make_shared<const Report>(entry.report->moved_to(catalog));
    snapshot.reports.push_back(entry.report);
  }
  return snapshot;
}

uint64_t Feed::version() const {
  const std::scoped_lock lock(mutex_);
  return version_;
}

bool Feed::expire() {
  const absl::Time oldest = limits_.clock() - absl::Hours(limits_.hours);
  const std::scoped_lock lock(mutex_);
  while (!entries_.empty() && entries_.front().arrival < oldest) drop_first();
  return !entries_.empty();
}

void check_feed_name(const std::string& name) {
  constexpr size_t kMaxBytes = 100;
  if (name.empty() || name.size() > kMaxBytes || text::printable(name) != name)
    throw Error("a feed needs a name of 1 to {} bytes, without control characters", kMaxBytes);
}

void Feeds::expire() {
  const std::scoped_lock lock(mutex_);
  expire_while_locked();
}

void Feeds::expire_while_locked() {
  // A feed that a call holds may be about to get its first post.
  std::erase_if(feeds_, [](const auto& entry) {
    return !entry.second->expire() && entry.second.use_count() == 1;
  });
}

std::shared_ptr<Feed> Feeds::open(const std::string& name) {
  check_feed_name(name);
  const std::scoped_lock lock(mutex_);
  if (const auto found = feeds_.find(name); found != feeds_.end()) {
    found->second->expire();
    return found->second;
  }
  expire_while_locked();
  if (feeds_.size() >= limits_.feeds)
    throw Overloaded("there are {} feeds already; delete one", feeds_.size());
  return feeds_[name] = std::make_shared<Feed>(limits_);
}

std::shared_ptr<Feed> Feeds::find(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto found = feeds_.find(name);
  return found != feeds_.end() && found->second->expire() ? found->second : nullptr;
}

std::vector<std::string> Feeds::names() {
  const std::scoped_lock lock(mutex_);
  expire_while_locked();
  std::vector<std::string> all;
  for (const auto& [name, feed] : feeds_) all.push_back(name);
  return all;
}

void Feeds::remove(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  feeds_.erase(name);
}

}  // namespace zouave::feed
