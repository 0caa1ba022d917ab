#include "zouave/server/service.h"

#include "repeat_cache.h"
#include "zouave/base/error.h"
#include "zouave/feed/situation.h"
#include "zouave/io/messages.h"

namespace zouave::server {

using namespace std::chrono_literals;

Service::Service(const link::Pipeline& pipeline, v1::InfoResponse info,
                 const ServiceOptions& options)
    : pipeline_(pipeline),
      info_(std::move(info)),
      feeds_(options.feeds),
      cache_(std::make_unique<RepeatCache>(pipeline, options.repeat_cache_mb * 1'000'000)),
      batcher_([this](std::span<const Item> items) { return cache_->score(items); },
               options.batcher) {}

Service::~Service() = default;

Service::Call Service::submit(v1::LocateRequest request, WhenFull when_full) {
  io::check_request(request);
  Call call;
  call.pipeline_ = &pipeline_;
  if (request.has_focus())
    call.focus_ = std::make_shared<feed::Focus>(request.focus(), pipeline_.catalog());
  if (!request.feed().empty()) call.feed_ = feeds_.open(request.feed());
  auto ticket = when_full == WhenFull::kWait ? batcher_.submit(std::move(request))
                                             : batcher_.try_submit(std::move(request));
  if (!ticket) throw Overloaded("the queue is full; try again later");
  call.ticket_ = std::move(*ticket);
  return call;
}

bool Service::Call::wait(const std::function<bool()>& is_wanted) const {
  while (!ticket_.wait_for(20ms)) {
    if (!is_wanted()) return false;
  }
  return true;
}

void Service::Call::decide(const v1::LocateRequest& request, const v1::Post& post,
                           link::Reading& reading) const {
  const auto decide_with = [&](const feed::Affinity& remembered) {
    // The caller's focus goes first, and the memory chooses inside it.
    const auto affinity = [&](kb::PlaceIndex place) {
      const double near = remembered ? remembered(place) : 0;
      if (!focus_) return near;
      return focus_->holds(place) ? 1 + 4 * near : near / 4;
    };
    if (remembered || focus_) feed::settle_namesakes(reading, pipeline_->catalog(), affinity);
    pipeline_->decide(reading, io::options_of(request));
    if (focus_) focus_->filter(reading);
  };
  try {
    feed_ ? feed_->add(post, reading, pipeline_->catalog(), decide_with) : decide_with(nullptr);
  } catch (const Error& fault) {
    reading = {.error = fault.what()};
  }
}

v1::LocateResponse Service::Call::take() {
  Work work = ticket_.take();
  v1::LocateResponse response;
  for (int i = 0; i < work.request.posts_size(); ++i) {
    const v1::Post& post = work.request.posts(i);
    link::Reading reading = *std::exchange(work.readings[i], nullptr);
    if (reading.error.empty()) decide(work.request, post, reading);
    *response.add_results() =
        io::result_of(post.id(), reading, pipeline_->gazetteer(), work.request.candidates());
  }
  return response;
}

v1::Situation Service::situation(const v1::SituationRequest& request) {
  const auto feed = feeds_.find(request.feed());
  return feed::situation_of(feed ? feed->snapshot() : feed::Feed::Snapshot(), request,
                            pipeline_.gazetteer());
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

Service::Watch::Watch(Service& service, v1::SituationRequest request)
    : service_(service), request_(std::move(request)) {
  feed::situation_of({}, request_, service.pipeline_.gazetteer());  // Refuses a bad request now.
  if (++service.watchers_ <= kMaxWatchers) return;
  --service.watchers_;
  throw Overloaded("there are {} watchers already", kMaxWatchers);
}

std::optional<v1::Situation> Service::Watch::next(const std::function<bool()>& is_wanted) {
  using Clock = std::chrono::steady_clock;
  for (; is_wanted() && !service_.is_stopping(); std::this_thread::sleep_for(100ms)) {
    const auto feed = service_.feeds_.find(request_.feed());
    const std::pair<const void*, uint64_t> state(feed.get(), feed ? feed->version() : 0);
    const auto start = Clock::now();
    if (state == seen_ || start < not_before_) continue;
    seen_ = state;
    v1::Situation situation = service_.situation(request_);
    // All the watchers together take at most a tenth of a core from the posts.
    not_before_ = start + std::max<Clock::duration>(
                              1s, (Clock::now() - start) * 10 * service_.watchers_.load());
    return situation;
  }
  return std::nullopt;
}

}  // namespace zouave::server
