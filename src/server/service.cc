#include "zouave/server/service.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include "answerer.h"
#include "zouave/base/error.h"
#include "zouave/base/parallel.h"
#include "zouave/feed/situation.h"
#include "zouave/io/messages.h"

namespace zouave::server {

size_t window_bytes(const v1::LocateRequest& request) {
  constexpr size_t kOverheadBytes = 16;  // An empty request still takes something.
  return request.ByteSizeLong() + kOverheadBytes;
}

std::pair<Service::Reply, std::future<v1::LocateResponse>> reply_to_future() {
  const auto promise = std::make_shared<std::promise<v1::LocateResponse>>();
  return {[promise](v1::LocateResponse response) { promise->set_value(std::move(response)); },
          promise->get_future()};
}

Service::Service(std::function<Engine()> load, const ServiceOptions& options)
    : load_(std::move(load)),
      options_(options),
      feeds_(options.feeds),
      admission_(
          {options.queue_tokens_per_worker * options.batcher.workers, options.queue_mb << 20}),
      answerer_(load_answerer()),
      batcher_(options.batcher, metrics_) {}

Service::~Service() = default;

std::shared_ptr<Answerer> Service::load_answerer() {
  Engine engine = load_();
  // A model whose parts do not fit each other fails here, and not on users' posts.
  const link::Query trial{"Inondation à Lyon", {.rerank = link::Rerank::kAlways}};
  for_each_slice(1, 1, 1,
                 [&](size_t, size_t) { std::ignore = engine.pipeline->locate({&trial, 1}); });
  return std::make_shared<Answerer>(std::move(engine), options_.repeat_cache_mb * 1'000'000,
                                    metrics_);
}

std::shared_ptr<Answerer> Service::answerer() const {
  const std::scoped_lock lock(answerer_mutex_);
  return answerer_;
}

Service::Lane Service::locate(const v1::LocateRequest& request, Deadline deadline, Reply reply) {
  // In a full queue the other calls are half done on average, and each that ends is replaced.
  constexpr double kDelayMargin = 3;
  Lane lane = open_stream();
  const Load load{estimated_tokens(request), request.SpaceUsedLong()};
  const auto delay = kDelayMargin * batcher_.expected_delay(load.tokens);
  if (delay.count() > 0 && delay > deadline - Deadline::clock::now())
    throw Overloaded("the queue is too long for this call's deadline; try again later");
  auto permit = admission_.admit(load);  // Before the request is copied: most may be refused.
  send(*lane, request,
       [permit = std::move(permit), reply = std::move(reply)](v1::LocateResponse response) mutable {
         permit.reset();  // The caller may call again as soon as it is answered.
         reply(std::move(response));
       });
  return lane;
}

Service::Lane Service::open_stream() {
  if (is_stopping_) throw Stopping("the server is stopping");
  return std::make_unique<Batcher::Lane>(batcher_);
}

void Service::send(Batcher::Lane& stream, v1::LocateRequest request, Reply reply) {
  io::check_request(request);
  const std::shared_ptr<Answerer> current = answerer();
  Answerer::Setting setting;
  if (request.has_focus()) setting.focus.emplace(request.focus(), current->pipeline().catalog());
  if (!request.feed().empty()) setting.feed = feeds_.open(request.feed());
  stream.submit({std::move(request), current,
                 [current, setting = std::move(setting), reply = std::move(reply)](
                     const v1::LocateRequest& done, std::vector<SharedReading> readings) mutable {
                   v1::LocateResponse response =
                       current->respond(done, setting, std::move(readings));
                   setting.feed.reset();  // A feed that is held does not expire.
                   reply(std::move(response));
                 }});
}

std::future<v1::LocateResponse> Service::send(Batcher::Lane& stream, v1::LocateRequest request) {
  auto [reply, response] = reply_to_future();
  send(stream, std::move(request), std::move(reply));
  return std::move(response);
}

size_t Service::stream_window_bytes() const {
  constexpr size_t kBytesPerBatchToken = 48;  // About ten batches for each worker.
  return options_.batcher.workers * options_.batcher.batch_tokens * kBytesPerBatchToken;
}

v1::InfoResponse Service::info() const { return answerer()->info(); }

v1::InfoResponse Service::reload() {
  const std::scoped_lock one_at_a_time(reload_mutex_);
  try {
    std::shared_ptr<Answerer> other = load_answerer();
    const std::scoped_lock lock(answerer_mutex_);
    answerer_.swap(other);
  } catch (const std::exception& failure) {
    metrics_.failed_reloads.Increment();
    spdlog::error("The reload failed, and the old model and gazetteer stay: {}", failure.what());
    throw BadReload("{}; the old model and gazetteer stay", failure.what());
  }
  malloc_trim(0);
  metrics_.reloads.Increment();
  spdlog::info("Reloaded the model and the gazetteer");
  return info();
}

v1::Situation Service::situation(const v1::SituationRequest& request) {
  const std::shared_ptr<Answerer> current = answerer();
  const kb::Catalog& catalog = current->pipeline().catalog();
  const auto feed = feeds_.find(request.feed());
  return feed::situation_of(feed ? feed->snapshot(catalog) : feed::Feed::Snapshot(), request,
                            catalog.gazetteer);
}

v1::FeedList Service::list_feeds() {
  v1::FeedList list;
  for (const std::string& name : feeds_.names()) list.add_feeds(name);
  return list;
}

v1::FeedList Service::delete_feed(const v1::DeleteFeedRequest& request) {
  feed::check_feed_name(request.feed());
  feeds_.remove(request.feed());
  return list_feeds();
}

}  // namespace zouave::server
