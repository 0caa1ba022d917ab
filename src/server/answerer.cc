#include "answerer.h"

#include "zouave/base/error.h"
#include "zouave/io/messages.h"

namespace zouave::server {
namespace {

// A call holds all its readings until its last post is done.
SharedReading trimmed(link::Reading reading) {
  reading.passage = {};
  for (link::Mention& mention : reading.mentions) mention.candidates.shrink_to_fit();
  return std::make_shared<const link::Reading>(std::move(reading));
}

void count(const link::Reading& reading, Metrics& metrics) {
  metrics.posts.Increment();
  if (!reading.error.empty()) metrics.failed_posts.Increment();
  for (const link::Mention& mention : reading.mentions) {
    if (link::is_place(mention.label)) metrics.place_mentions.Increment();
    if (mention.place) metrics.linked_mentions.Increment();
  }
}

}  // namespace

std::vector<SharedReading> Answerer::process(std::span<const Item> items) {
  std::vector<SharedReading> readings;
  std::vector<link::Query> queries;
  for (const Item& item : items) {
    const link::Query query{item.post->text(), io::options_of(*item.request)};
    if (!readings.emplace_back(cache_.find(query))) queries.push_back(query);
  }
  metrics_.repeated_posts.Increment(static_cast<double>(items.size() - queries.size()));
  if (queries.empty()) return readings;
  Stopwatch stopwatch;
  std::vector<link::Reading> scored = pipeline().score(
      queries, [&](const char* stage) { metrics_.observe(stage, stopwatch.lap_seconds()); });
  size_t next = 0;
  for (SharedReading& reading : readings) {
    if (reading) continue;
    reading = trimmed(std::move(scored[next]));
    cache_.insert(queries[next++], reading);
  }
  return readings;
}

void Answerer::decide(const v1::LocateRequest& request, const Setting& setting,
                      const v1::Post& post, link::Reading& reading) const {
  const kb::Catalog& catalog = pipeline().catalog();
  const auto& focus = setting.focus;
  const auto decide_with = [&](const feed::Affinity& remembered) {
    // The caller's focus goes first, and the memory chooses inside it.
    const auto affinity = [&](kb::PlaceIndex place) {
      const double near = remembered ? remembered(place) : 0;
      if (!focus) return near;
      return focus->holds(place) ? 1 + 4 * near : near / 4;
    };
    if (remembered || focus) feed::settle_namesakes(reading, catalog, affinity);
    pipeline().decide(reading, io::options_of(request));
    if (focus) focus->filter(reading);
  };
  try {
    setting.feed ? setting.feed->add(post, reading, catalog, decide_with) : decide_with(nullptr);
  } catch (const Error& fault) {
    reading = {.error = fault.what()};
  }
}

v1::LocateResponse Answerer::respond(const v1::LocateRequest& request, const Setting& setting,
                                     std::vector<SharedReading> readings) const {
  const Stopwatch stopwatch;
  v1::LocateResponse response;
  for (int i = 0; i < request.posts_size(); ++i) {
    const v1::Post& post = request.posts(i);
    link::Reading reading = *std::exchange(readings[i], nullptr);
    if (reading.error.empty()) decide(request, setting, post, reading);
    count(reading, metrics_);
    *response.add_results() =
        io::result_of(post.id(), reading, pipeline().gazetteer(), request.candidates());
  }
  metrics_.observe("decide", stopwatch.seconds());
  return response;
}

}  // namespace zouave::server
