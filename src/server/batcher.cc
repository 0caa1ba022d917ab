#include "zouave/server/batcher.h"

#include <spdlog/spdlog.h>

#include <atomic>

#include "zouave/base/parallel.h"

namespace zouave::server {
namespace {

// An empty post still costs something.
size_t post_bytes(const v1::Post& post) { return post.ByteSizeLong() + 8; }

}  // namespace

struct Batcher::Job {
  v1::LocateRequest request;
  std::vector<SharedReading> readings;
  std::promise<Work> promise;
  std::weak_ptr<void> interest;
  int next_post = 0;
  size_t unclaimed_bytes = 0;
  std::atomic<int> unfinished = 0;
};

struct Batcher::Claim {
  std::shared_ptr<Job> job;
  int post;
};

bool Batcher::Ticket::wait_for(std::chrono::milliseconds timeout) const {
  return work_.wait_for(timeout) == std::future_status::ready;
}

Work Batcher::Ticket::take() { return work_.get(); }

Batcher::Batcher(Processor processor, BatcherOptions options)
    : processor_(std::move(processor)), options_(options) {
  for (size_t i = 0; i < options.workers; ++i) workers_.emplace_back([this] { work(); });
}

Batcher::~Batcher() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  work_queued_.notify_all();
}

size_t Batcher::cost_bytes(const v1::LocateRequest& request) {
  size_t bytes = 0;
  for (const v1::Post& post : request.posts()) bytes += post_bytes(post);
  return bytes;
}

bool Batcher::has_room(size_t bytes) const {
  return queued_bytes_ == 0 || queued_bytes_ + bytes <= options_.queue_bytes;
}

std::optional<Batcher::Ticket> Batcher::try_submit(v1::LocateRequest request) {
  const size_t bytes = cost_bytes(request);
  const std::scoped_lock lock(mutex_);
  return has_room(bytes) ? std::optional(enqueue(std::move(request), bytes)) : std::nullopt;
}

Batcher::Ticket Batcher::submit(v1::LocateRequest request) {
  const size_t bytes = cost_bytes(request);
  std::unique_lock lock(mutex_);
  room_freed_.wait(lock, [&] { return has_room(bytes); });
  return enqueue(std::move(request), bytes);
}

Batcher::Ticket Batcher::enqueue(v1::LocateRequest request, size_t bytes) {
  const auto job = std::make_shared<Job>(std::move(request));
  Ticket ticket;
  ticket.interest_ = std::make_shared<bool>();
  ticket.work_ = job->promise.get_future();
  if (job->request.posts().empty()) {
    job->promise.set_value({});
    return ticket;
  }
  job->interest = ticket.interest_;
  job->unclaimed_bytes = bytes;
  job->unfinished = job->request.posts_size();
  job->readings.resize(job->request.posts().size());
  queued_bytes_ += bytes;
  jobs_.push_back(job);
  work_queued_.notify_one();
  return ticket;
}

std::vector<Batcher::Claim> Batcher::next_batch() {
  std::unique_lock lock(mutex_);
  std::vector<Claim> batch;
  while (batch.empty()) {
    ++idle_workers_;
    work_queued_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
    // Idle workers split what there is, so that one small call uses every core.
    const size_t budget = std::min(options_.batch_bytes, queued_bytes_ / idle_workers_-- + 1);
    if (jobs_.empty()) return batch;
    for (size_t taken = 0; taken < budget && !jobs_.empty();) {
      const auto job = std::move(jobs_.front());
      jobs_.pop_front();
      if (job->interest.expired()) {
        queued_bytes_ -= job->unclaimed_bytes;
        continue;
      }
      const size_t bytes = post_bytes(job->request.posts(job->next_post));
      if (taken > 0 && taken + bytes / 2 > budget) {
        jobs_.push_front(job);
        break;
      }
      batch.push_back({job, job->next_post++});
      taken += bytes;
      job->unclaimed_bytes -= bytes;
      queued_bytes_ -= bytes;
      if (job->next_post < job->request.posts_size()) jobs_.push_back(job);
    }
    room_freed_.notify_all();
  }
  if (!jobs_.empty()) work_queued_.notify_one();
  return batch;
}

void Batcher::run(std::span<const Claim> batch) const {
  std::vector<Item> items;
  for (const auto& [job, post] : batch) items.push_back({&job->request, &job->request.posts(post)});
  std::vector<SharedReading> readings;
  try {
    readings = processor_(items);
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
    Job& job = *batch[i].job;
    job.readings[batch[i].post] = std::move(readings[i]);
    if (--job.unfinished == 0)
      job.promise.set_value({std::move(job.request), std::move(job.readings)});
  }
}

void Batcher::work() {
  use_one_core_on_this_thread();
  for (auto batch = next_batch(); !batch.empty(); batch = next_batch()) run(batch);
}

}  // namespace zouave::server
