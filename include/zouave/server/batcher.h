#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <span>
#include <thread>

#include "zouave/link/reading.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::server {

/// One post of a batch, with the request that holds its options.
struct Item {
  const v1::LocateRequest* request;
  const v1::Post* post;
};

using SharedReading = std::shared_ptr<const link::Reading>;

/// A request with a reading for each of its posts.
struct Work {
  v1::LocateRequest request;
  std::vector<SharedReading> readings;
};

struct BatcherOptions {
  size_t workers = 1;
  /// A batch takes what is queued up to this much text, and never waits for more. Larger batches
  /// are a little faster, and keep a new call waiting longer.
  size_t batch_bytes = 1200;
  /// How much accepted work may wait. A request is always accepted by an empty queue.
  size_t queue_bytes = size_t{32} << 20;

  /// How far one stream may run ahead of its answers: enough to keep every worker's batches full.
  [[nodiscard]] size_t stream_window_bytes() const { return 8 * workers * batch_bytes; }
};

/// Shares workers and batches between requests, which take turns post by post, so that a large
/// one does not hold up a small one. Thread-safe.
class Batcher {
 public:
  /// Gives a reading for each item. It runs on several workers at once.
  using Processor = std::function<std::vector<SharedReading>(std::span<const Item>)>;

  /// An accepted request. Dropping the ticket drops the posts that have not started.
  class Ticket {
   public:
    /// Whether the work was done within `timeout`.
    [[nodiscard]] bool wait_for(std::chrono::milliseconds timeout) const;
    /// Waits for the work. Call it once.
    Work take();

   private:
    friend class Batcher;
    std::shared_ptr<void> interest_;
    std::future<Work> work_;
  };

  Batcher(Processor processor, BatcherOptions options);
  /// Finishes the accepted work.
  ~Batcher();

  /// Nothing, at once, if the queue is full.
  std::optional<Ticket> try_submit(v1::LocateRequest request);
  /// Waits for room.
  Ticket submit(v1::LocateRequest request);

  [[nodiscard]] const BatcherOptions& options() const { return options_; }

  /// What a request counts for in the queue.
  static size_t cost_bytes(const v1::LocateRequest& request);

 private:
  struct Job;
  struct Claim;
  [[nodiscard]] bool has_room(size_t bytes) const;
  Ticket enqueue(v1::LocateRequest request, size_t bytes);
  std::vector<Claim> next_batch();
  void run(std::span<const Claim> batch) const;
  void work();

  Processor processor_;
  BatcherOptions options_;
  std::mutex mutex_;
  std::condition_variable work_queued_;
  std::condition_variable room_freed_;
  std::deque<std::shared_ptr<Job>> jobs_;
  size_t queued_bytes_ = 0;
  size_t idle_workers_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace zouave::server
