#pragma once

#include <librdkafka/rdkafkacpp.h>

#include "zouave/server/kafka_worker.h"

namespace zouave::server {

/// A subscribed consumer and two producers, set up to lose nothing. What they report goes to the
/// log and the metrics. The callbacks and `metrics` must outlive them.
class KafkaClients final : RdKafka::EventCb {
 public:
  /// Throws Error for a bad option.
  KafkaClients(const KafkaOptions& options, RdKafka::DeliveryReportCb& deliveries,
               RdKafka::DeliveryReportCb& lone_deliveries, Metrics& metrics);
  /// Commits the stored offsets, and leaves the group.
  ~KafkaClients() override;

  /// Throws Error if a client has failed for good.
  void check() const;

  std::unique_ptr<RdKafka::KafkaConsumer> consumer;
  std::unique_ptr<RdKafka::Producer> producer;
  std::unique_ptr<RdKafka::Producer> lone_producer;  ///< Never batches messages.

 private:
  void event_cb(RdKafka::Event& event) override;

  Metrics& metrics_;
};

}  // namespace zouave::server
