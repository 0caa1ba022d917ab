#include "watch.h"

#include "answerer.h"
#include "zouave/base/error.h"
#include "zouave/feed/situation.h"

namespace zouave::server {

using namespace std::chrono_literals;

Watch::Watch(Service& service, v1::SituationRequest request)
    : service_(service), request_(std::move(request)) {
  // Refuses a bad request now.
  feed::situation_of({}, request_, service.answerer()->pipeline().gazetteer());
  if (++service.watchers_ <= kMaxWatchers) return;
  --service.watchers_;
  throw Overloaded("there are {} watchers already", kMaxWatchers);
}

std::optional<v1::Situation> Watch::next(const std::function<bool()>& is_wanted) {
  using Clock = std::chrono::steady_clock;
  for (; is_wanted() && !service_.is_stopping(); std::this_thread::sleep_for(100ms)) {
    const auto feed = service_.feeds_.find(request_.feed());
    const decltype(seen_)::value_type state(feed.get(), feed ? feed->version() : 0,
                                            service_.answerer()->pipeline().catalog().hash);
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
