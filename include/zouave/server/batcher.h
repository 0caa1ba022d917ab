#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <span>
#include <thread>

#include "zouave/link/reading.h"
#include "zouave/server/metrics.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::server {

/// One post of a batch, with the request that holds its options.
struct Item {
  const v1::LocateRequest* request;
  const v1::Post* post;
};

using SharedReading = std::shared_ptr<const link::Reading>;

class Processor {
 public:
  virtual ~Processor() = default;
  /// A reading for each item. It runs on several workers at once.
  virtual std::vector<SharedReading> process(std::span<const Item> items) = 0;
};

struct Task {
  v1::LocateRequest request;
  std::shared_ptr<Processor> processor;  ///< A batch has only one.
  /// Gets a reading for each post, usually on a worker's thread. It must not throw.
  std::function<void(const v1::LocateRequest&, std::vector<SharedReading>)> on_done;
};

struct BatcherOptions {
  size_t workers = 1;
  /// A batch takes about this much of what is queued, and never waits for more. Larger batches are
  /// a little faster, and keep a new call waiting longer.
  size_t batch_tokens = 320;
};

/// The model's work for a request, told from the length of its posts.
size_t estimated_tokens(const v1::LocateRequest& request);

/// Shares workers and batches between callers, who take turns post by post, so that a large one
/// does not hold up a small one. Thread-safe.
class Batcher {
  struct Queue;

 public:
  /// One caller's tasks, which end in the order that they came. Destroying it drops those that have
  /// not ended, though one may be in `on_done` just then. The batcher must outlive it.
  class Lane {
   public:
    explicit Lane(Batcher& batcher);
    ~Lane();
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;

    void submit(Task task);

   private:
    Batcher& batcher_;
    std::shared_ptr<Queue> queue_;
  };

  /// `metrics` must outlive it.
  Batcher(BatcherOptions options, Metrics& metrics);
  ~Batcher();

  /// How long the queued work would delay a new caller's, at the workers' recent pace.
  [[nodiscard]] std::chrono::duration<double> expected_delay(size_t tokens) const;
  /// Whether every task has ended or been dropped.
  [[nodiscard]] bool is_idle() const;

 private:
  struct Job;
  struct Claim;
  [[nodiscard]] size_t batch_budget() const;
  std::vector<Claim> next_batch();
  static void run(std::span<const Claim> batch);
  void deliver(Queue& queue);
  void work();

  BatcherOptions options_;
  Metrics& metrics_;
  mutable std::mutex mutex_;
  std::condition_variable work_queued_;
  std::deque<std::shared_ptr<Queue>> turns_;  ///< The lanes that have posts to start.
  size_t queued_tokens_ = 0;
  size_t idle_workers_;
  bool are_cores_lent_ = false;   ///< To one small batch, so the other workers wait.
  double seconds_per_token_ = 0;  ///< Of one worker.
  Stopwatch since_work_overlapped_;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace zouave::server
