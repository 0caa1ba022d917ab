#pragma once

#include "repeat_cache.h"
#include "zouave/feed/focus.h"
#include "zouave/server/service.h"

namespace zouave::server {

/// Answers requests with one engine. A request keeps its answerer through a reload. Thread-safe.
class Answerer final : public Processor {
 public:
  /// What a request's posts are decided in.
  struct Setting {
    std::shared_ptr<feed::Feed> feed;
    std::optional<feed::Focus> focus;
  };

  /// `metrics` must outlive it.
  Answerer(Engine engine, size_t cache_bytes, Metrics& metrics)
      : engine_(std::move(engine)), cache_(cache_bytes), metrics_(metrics) {}

  /// The steps that depend on a post alone.
  std::vector<SharedReading> process(std::span<const Item> items) override;
  /// Decides the places, and gives the posts to their feed in order.
  [[nodiscard]] v1::LocateResponse respond(const v1::LocateRequest& request, const Setting& setting,
                                           std::vector<SharedReading> readings) const;

  [[nodiscard]] const link::Pipeline& pipeline() const { return *engine_.pipeline; }
  [[nodiscard]] const v1::InfoResponse& info() const { return engine_.info; }

 private:
  void decide(const v1::LocateRequest& request, const Setting& setting, const v1::Post& post,
              link::Reading& reading) const;

  Engine engine_;
  RepeatCache cache_;
  Metrics& metrics_;
};

}  // namespace zouave::server
