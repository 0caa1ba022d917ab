#pragma once

#include <atomic>

#include "zouave/feed/feeds.h"
#include "zouave/feed/focus.h"
#include "zouave/link/pipeline.h"
#include "zouave/server/batcher.h"

namespace zouave::server {

constexpr int kMaxRequestBytes = 16 << 20;

class RepeatCache;

struct ServiceOptions {
  BatcherOptions batcher;
  size_t repeat_cache_mb = 32;
  feed::FeedLimits feeds;
};

/// The API, whatever carries it. Every method throws Error for a bad request, and Overloaded at a
/// limit. The pipeline must outlive it. Thread-safe.
class Service {
 public:
  static constexpr int kMaxWatchers = 64;

  /// An accepted request. Dropping it drops the posts that have not started.
  class Call {
   public:
    /// Waits until the posts are read. False if `is_wanted` turned false first.
    [[nodiscard]] bool wait(const std::function<bool()>& is_wanted) const;
    /// Waits, and gives the posts to their feed in order. Call it once, and in the order of the
    /// requests if they share a feed.
    v1::LocateResponse take();

   private:
    friend class Service;
    void decide(const v1::LocateRequest& request, const v1::Post& post,
                link::Reading& reading) const;

    const link::Pipeline* pipeline_ = nullptr;
    std::shared_ptr<feed::Feed> feed_;
    std::shared_ptr<const feed::Focus> focus_;
    Batcher::Ticket ticket_;
  };

  enum class WhenFull : uint8_t { kRefuse, kWait };

  Service(const link::Pipeline& pipeline, v1::InfoResponse info, const ServiceOptions& options);
  /// Finishes the accepted work.
  ~Service();

  Call submit(v1::LocateRequest request, WhenFull when_full);
  [[nodiscard]] const v1::InfoResponse& info() const { return info_; }
  [[nodiscard]] size_t stream_window_bytes() const {
    return batcher_.options().stream_window_bytes();
  }

  v1::Situation situation(const v1::SituationRequest& request);
  v1::FeedList list_feeds();
  v1::FeedList delete_feed(const v1::DeleteFeedRequest& request);

  /// Gives a feed's situation, then each change of it.
  class Watch {
   public:
    Watch(Service& service, v1::SituationRequest request);
    ~Watch() { --service_.watchers_; }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    /// Nothing once `is_wanted` turns false or the service stops.
    std::optional<v1::Situation> next(const std::function<bool()>& is_wanted);

   private:
    Service& service_;
    v1::SituationRequest request_;
    std::optional<std::pair<const void*, uint64_t>> seen_;
    std::chrono::steady_clock::time_point not_before_;
  };

  /// Ends the watches, which would otherwise hold up a shutdown.
  void begin_shutdown() { is_stopping_ = true; }
  [[nodiscard]] bool is_stopping() const { return is_stopping_; }

 private:
  const link::Pipeline& pipeline_;
  v1::InfoResponse info_;
  feed::Feeds feeds_;
  std::unique_ptr<RepeatCache> cache_;
  Batcher batcher_;
  std::atomic<int> watchers_ = 0;
  std::atomic<bool> is_stopping_ = false;
};

}  // namespace zouave::server
