#pragma once

#include <atomic>
#include <future>

#include "zouave/feed/feeds.h"
#include "zouave/link/pipeline.h"
#include "zouave/server/admission.h"
#include "zouave/server/batcher.h"

namespace zouave::server {

constexpr int kMaxRequestBytes = 16 << 20;

/// A loaded model and gazetteer.
struct Engine {
  std::shared_ptr<const link::Pipeline> pipeline;
  v1::InfoResponse info;
};

struct ServiceOptions {
  BatcherOptions batcher;
  size_t queue_tokens_per_worker = 250'000;  ///< About 25 s of a core.
  size_t queue_mb = 32;
  size_t repeat_cache_mb = 32;
  feed::FeedLimits feeds;
};

class Answerer;

/// The API, whatever carries it. Every method throws Error for a bad request, Overloaded at a limit
/// and Stopping once a shutdown has begun. Thread-safe.
class Service {
 public:
  using Deadline = std::chrono::system_clock::time_point;
  /// It is called once, on any thread, and must neither throw nor wait.
  using Reply = std::function<void(v1::LocateResponse)>;
  /// A caller's place in the queue. Destroying it drops the posts that have not started.
  using Lane = std::unique_ptr<Batcher::Lane>;

  /// `load` is called now, and at each reload.
  Service(std::function<Engine()> load, const ServiceOptions& options);
  ~Service();

  /// Accepts one request, unless the queue is full or too slow for the deadline.
  [[nodiscard]] Lane locate(const v1::LocateRequest& request, Deadline deadline, Reply reply);

  /// For requests that are never refused for lack of room, and are answered in order. Their sender
  /// waits while those that are unanswered weigh `stream_window_bytes`.
  [[nodiscard]] Lane open_stream();
  void send(Batcher::Lane& stream, v1::LocateRequest request, Reply reply);
  std::future<v1::LocateResponse> send(Batcher::Lane& stream, v1::LocateRequest request);
  /// Enough to keep every worker's batches full.
  [[nodiscard]] size_t stream_window_bytes() const;

  [[nodiscard]] v1::InfoResponse info() const;
  /// Loads the model and the gazetteer again, and gives them the requests that come after. Throws
  /// BadReload, and keeps the old ones, if they do not work.
  v1::InfoResponse reload();

  v1::Situation situation(const v1::SituationRequest& request);
  v1::FeedList list_feeds();
  v1::FeedList delete_feed(const v1::DeleteFeedRequest& request);
  [[nodiscard]] feed::Feeds& feeds() { return feeds_; }
  [[nodiscard]] Metrics& metrics() { return metrics_; }

  /// Refuses new calls and streams from now on, and ends the watches.
  void begin_shutdown() { is_stopping_ = true; }
  [[nodiscard]] bool is_stopping() const { return is_stopping_; }
  /// Whether every accepted request has been answered or dropped.
  [[nodiscard]] bool is_idle() const { return batcher_.is_idle(); }

 private:
  friend class Watch;
  [[nodiscard]] std::shared_ptr<Answerer> answerer() const;
  [[nodiscard]] std::shared_ptr<Answerer> load_answerer();

  std::function<Engine()> load_;
  ServiceOptions options_;
  Metrics metrics_;
  feed::Feeds feeds_;
  Admission admission_;
  std::mutex reload_mutex_;
  mutable std::mutex answerer_mutex_;
  std::shared_ptr<Answerer> answerer_;
  std::atomic<int> watchers_ = 0;
  std::atomic<bool> is_stopping_ = false;
  Batcher batcher_;
};

/// What a request weighs in a stream's window.
size_t window_bytes(const v1::LocateRequest& request);

/// A reply, and the future that it fulfils.
std::pair<Service::Reply, std::future<v1::LocateResponse>> reply_to_future();

}  // namespace zouave::server
