#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <unordered_map>

#include "zouave/feed/memory.h"
#include "zouave/feed/namesakes.h"
#include "zouave/feed/report.h"

namespace zouave::feed {

struct FeedLimits {
  size_t feeds = 32;
  size_t posts = 50'000;  ///< In each feed, at about 600 bytes a post. The first to arrive goes.
  double hours = 72;      ///< How long after its arrival a post is kept.
  std::function<absl::Time()> clock = absl::Now;
};

/// One stream of posts: its memory of places, and its posts without their repeats. Thread-safe.
class Feed {
 public:
  explicit Feed(FeedLimits limits) : limits_(std::move(limits)) {}

  /// Has `decide` finish a scored reading, given the memory's affinities, then learns from the
  /// post. Throws Error, and changes nothing, if the post's time or id is unreadable.
  void add(const v1::Post& post, link::Reading& reading, const kb::Catalog& catalog,
           const std::function<void(const Affinity&)>& decide);

  struct Snapshot {
    Reports reports;
    size_t repeats = 0;
  };
  /// With places of `catalog`, whichever one its posts were read with.
  [[nodiscard]] Snapshot snapshot(const kb::Catalog& catalog);
  /// Changes whenever the snapshot does.
  [[nodiscard]] uint64_t version() const;
  /// Drops the posts that are too old, and says whether any is left.
  bool expire();

 private:
  struct Entry {
    std::shared_ptr<const Report> report;
    absl::Time arrival;
    uint64_t whole_key;
    uint64_t start_key;  ///< Of the first words, which is all that a retweet may have.
    bool is_repost;
  };

  [[nodiscard]] Entry* original_of(uint64_t key, absl::Time time);
  void drop_first();

  FeedLimits limits_;
  mutable std::mutex mutex_;
  Memory memory_;
  std::deque<Entry> entries_;
  std::unordered_map<uint64_t, Entry*> by_key_;
  size_t repeats_ = 0;
  uint64_t version_ = 0;
};

/// The feeds of a service, by name. Thread-safe.
class Feeds {
 public:
  explicit Feeds(FeedLimits limits) : limits_(std::move(limits)) {}

  /// Makes the feed if need be. Throws Error for a bad name, and Overloaded if there are too many.
  std::shared_ptr<Feed> open(const std::string& name);
  /// Null if there is none.
  std::shared_ptr<Feed> find(const std::string& name);
  std::vector<std::string> names();
  void remove(const std::string& name);
  /// Drops the posts that are too old, and the feeds that have none left.
  void expire();

 private:
  void expire_while_locked();

  FeedLimits limits_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Feed>> feeds_;
};

/// Throws Error unless the name has 1 to 100 bytes of printable UTF-8.
void check_feed_name(const std::string& name);

}  // namespace zouave::feed
