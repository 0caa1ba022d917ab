#include "zouave/server/batcher.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <cmath>

#include "zouave/base/parallel.h"

namespace zouave::server {
namespace {

size_t post_tokens(const v1::LocateRequest& request, const v1::Post& post) {
  constexpr size_t kBytesPerToken = 4;
  constexpr size_t kRerankingFactor = 10;
  const size_t tokens = post.text().size() / kBytesPerToken + 2;
  return request.rerank() == v1::RERANK_ALWAYS ? kRerankingFactor * tokens : tokens;
}

}  // namespace

size_t estimated_tokens(const v1::LocateRequest& request) {
  size_t tokens = 0;
  for (const v1::Post& post : request.posts()) tokens += post_tokens(request, post);
  return tokens;
}

struct Batcher::Job {
  Task task;
  std::vector<SharedReading> readings{static_cast<size_t>(task.request.posts_size())};
  std::atomic<int> unfinished = task.request.posts_size();
  int next_post = 0;
  Stopwatch queued;
};

struct Batcher::Queue {
  std::deque<std::shared_ptr<Job>> unstarted;
  std::deque<std::shared_ptr<Job>> undelivered;
  size_t unstarted_tokens = 0;
  bool is_delivering = false;
};

struct Batcher::Claim {
  std::shared_ptr<Queue> queue;
  std::shared_ptr<Job> job;
  int post;
  size_t tokens;
};

Batcher::Lane::Lane(Batcher& batcher) : batcher_(batcher), queue_(std::make_shared<Queue>()) {}

Batcher::Lane::~Lane() {
  std::deque<std::shared_ptr<Job>> dropped;  // Destroyed after the lock is released.
  const std::scoped_lock lock(batcher_.mutex_);
  dropped.swap(queue_->undelivered);
  if (queue_->unstarted.empty()) return;
  queue_->unstarted.clear();
  std::erase(batcher_.turns_, queue_);
  batcher_.queued_tokens_ -= queue_->unstarted_tokens;
  batcher_.metrics_.queue_tokens.Set(static_cast<double>(batcher_.queued_tokens_));
}

void Batcher::Lane::submit(Task task) {
  const size_t tokens = estimated_tokens(task.request);
  const auto job = std::make_shared<Job>(std::move(task));
  std::unique_lock lock(batcher_.mutex_);
  queue_->undelivered.push_back(job);
  if (tokens == 0) {
    lock.unlock();
    batcher_.deliver(*std::shared_ptr(queue_));  // `on_done` may destroy the lane.
    return;
  }
  if (queue_->unstarted.empty()) batcher_.turns_.push_back(queue_);
  queue_->unstarted.push_back(job);
  queue_->unstarted_tokens += tokens;
  batcher_.queued_tokens_ += tokens;
  if (batcher_.idle_workers_ < batcher_.options_.workers) batcher_.since_work_overlapped_ = {};
  batcher_.work_queued_.notify_one();
}

Batcher::Batcher(BatcherOptions options, Metrics& metrics)
    : options_(options), metrics_(metrics), idle_workers_(options.workers) {
  for (size_t i = 0; i < options.workers; ++i) workers_.emplace_back([this] { work(); });
}

Batcher::~Batcher() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  work_queued_.notify_all();
}

std::chrono::duration<double> Batcher::expected_delay(size_t tokens) const {
  const std::scoped_lock lock(mutex_);
  const size_t ahead = std::min(queued_tokens_, turns_.size() * tokens);
  return std::chrono::duration<double>(seconds_per_token_) * ahead / options_.workers;
}

bool Batcher::is_idle() const {
  const std::scoped_lock lock(mutex_);
  return turns_.empty() && idle_workers_ == options_.workers;
}

// Idle workers split what there is into equal batches, so that one small call uses every core and
// leaves no remainder.
size_t Batcher::batch_budget() const {
  const size_t share = queued_tokens_ / idle_workers_;
  // A short queue of several callers gains more by short waits than by full batches.
  const bool favours_latency = turns_.size() >= 4 && share <= 3 * options_.batch_tokens;
  const size_t target = favours_latency ? (options_.batch_tokens + 1) / 2 : options_.batch_tokens;
  return share / std::max<size_t>((share + target / 3) / target, 1);
}

std::vector<Batcher::Claim> Batcher::next_batch() {
  std::unique_lock lock(mutex_);
  work_queued_.wait(lock, [&] { return stopping_ || (!turns_.empty() && !are_cores_lent_); });
  if (stopping_) return {};
  std::vector<Claim> batch;
  const size_t budget = batch_budget();
  size_t taken = 0;
  while (!turns_.empty()) {
    const std::shared_ptr<Queue> queue = turns_.front();
    const std::shared_ptr<Job> job = queue->unstarted.front();
    const v1::LocateRequest& request = job->task.request;
    const size_t tokens = post_tokens(request, request.posts(job->next_post));
    if (taken > 0 &&
        (taken + tokens / 2 > budget || job->task.processor != batch[0].job->task.processor))
      break;
    if (job->next_post == 0) metrics_.observe("queue", job->queued.seconds());
    batch.push_back({queue, job, job->next_post++, tokens});
    taken += tokens;
    queue->unstarted_tokens -= tokens;
    if (job->next_post == request.posts_size()) queue->unstarted.pop_front();
    turns_.pop_front();
    if (!queue->unstarted.empty()) turns_.push_back(queue);
  }
  queued_tokens_ -= taken;
  metrics_.queue_tokens.Set(static_cast<double>(queued_tokens_));
  // A lone post waits mostly for the weights to come from memory, which two cores fetch faster.
  // That takes more CPU in all, so a busy server does without.
  constexpr double kQuietSeconds = 0.02;
  constexpr size_t kMaxLoneTokens = 64;
  are_cores_lent_ = idle_workers_ == options_.workers && turns_.empty() &&
                    taken <= kMaxLoneTokens && since_work_overlapped_.seconds() > kQuietSeconds;
  use_cores_on_this_thread(are_cores_lent_ ? std::min<size_t>(options_.workers, 2) : 1);
  --idle_workers_;
  if (!turns_.empty()) work_queued_.notify_one();
  return batch;
}

void Batcher::run(std::span<const Claim> batch) {
  std::vector<Item> items;
  for (const Claim& claim : batch) {
    const v1::LocateRequest& request = claim.job->task.request;
    items.push_back({&request, &request.posts(claim.post)});
  }
  std::vector<SharedReading> readings;
  try {
    readings = batch[0].job->task.processor->process(items);
  } catch (const std::exception& failure) {
    // Each post is tried alone, so that only the one at fault fails.
    if (batch.size() > 1) {
      for (const Claim& claim : batch) run({&claim, 1});
      return;
    }
    spdlog::error("A post failed: {}", failure.what());
    readings = {std::make_shared<link::Reading>("internal error; see the log")};
  }
  for (size_t i = 0; i < batch.size(); ++i) {
    batch[i].job->readings[batch[i].post] = std::move(readings[i]);
    --batch[i].job->unfinished;
  }
}

void Batcher::deliver(Queue& queue) {
  std::unique_lock lock(mutex_);
  if (std::exchange(queue.is_delivering, true)) return;
  while (!queue.undelivered.empty() && queue.undelivered.front()->unfinished == 0) {
    std::shared_ptr<Job> job = std::move(queue.undelivered.front());
    queue.undelivered.pop_front();
    lock.unlock();
    std::exchange(job->task.on_done, nullptr)(job->task.request, std::move(job->readings));
    job.reset();
    lock.lock();
  }
  queue.is_delivering = false;
}

void Batcher::work() {
  constexpr double kPaceSmoothing = 0.05;
  for (auto batch = next_batch(); !batch.empty(); batch = next_batch()) {
    const Stopwatch stopwatch;
    run(batch);
    const double seconds = stopwatch.seconds();
    double tokens = 0;
    for (const Claim& claim : batch) {
      tokens += static_cast<double>(claim.tokens);
      if (claim.job->unfinished == 0) deliver(*claim.queue);
    }
    batch.clear();
    metrics_.batch_fill.Observe(tokens / static_cast<double>(options_.batch_tokens));
    const std::scoped_lock lock(mutex_);
    seconds_per_token_ = std::lerp(seconds_per_token_, seconds / tokens, kPaceSmoothing);
    ++idle_workers_;
    if (std::exchange(are_cores_lent_, false) && !turns_.empty()) work_queued_.notify_one();
  }
}

}  // namespace zouave::server
