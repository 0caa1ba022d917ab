#pragma once

#include <map>

#include "zouave/server/service.h"

namespace zouave::server {

struct KafkaOptions {
  std::string brokers;
  std::string group = "zouave";
  std::string posts_topic = "zouave.posts";
  std::string results_topic = "zouave.results";
  std::string dead_letters_topic = "zouave.dead-letters";
  /// librdkafka's properties, for the consumer and the producer.
  std::map<std::string, std::string> properties;
};

/// A member of a consumer group that reads posts and writes their results, from construction until
/// destruction, which finishes the records that it has read. A record's offset is committed only
/// once all that it gave is acknowledged. The service must outlive it.
class KafkaWorker {
 public:
  /// Throws Error for a bad option. It waits out a broker's absence, and calls `on_failure` once,
  /// from its own thread, if it cannot go on.
  KafkaWorker(Service& service, const KafkaOptions& options,
              std::function<void(const std::string& cause)> on_failure);
  ~KafkaWorker();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
  std::jthread thread_;
};

}  // namespace zouave::server
