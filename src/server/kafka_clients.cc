#include "kafka_clients.h"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>
#include <set>

#include "zouave/base/error.h"

namespace zouave::server {
namespace {

using Properties = std::map<std::string, std::string>;

struct Role {
  Properties defaults;
  Properties fixed;  ///< No post is lost as long as these hold.
};

const Role& consumer_role() {
  static const Role kRole{{{"auto.offset.reset", "earliest"},
                           {"auto.commit.interval.ms", "1000"},
                           {"session.timeout.ms", "10000"},
                           {"partition.assignment.strategy", "cooperative-sticky"},
                           {"allow.auto.create.topics", "true"},
                           {"topic.metadata.refresh.interval.ms", "10000"},
                           {"queued.max.messages.kbytes", "8192"},
                           {"fetch.queue.backoff.ms", "100"},
                           {"statistics.interval.ms", "2000"}},
                          {{"enable.auto.commit", "true"}, {"enable.auto.offset.store", "false"}}};
  return kRole;
}

const Role& producer_role() {
  static const Role kRole{{{"partitioner", "murmur2_random"}},  // As Java's clients have it.
                          {{"enable.idempotence", "true"},
                           {"delivery.report.only.error", "false"},
                           {"message.timeout.ms", "0"}}};
  return kRole;
}

std::unique_ptr<RdKafka::Conf> configure(const KafkaOptions& options, const Role& role,
                                         RdKafka::EventCb& events) {
  std::unique_ptr<RdKafka::Conf> conf(RdKafka::Conf::create(RdKafka::Conf::CONF_GLOBAL));
  const Properties shared{{"bootstrap.servers", options.brokers},
                          {"client.id", "zouave"},
                          {"ssl.ca.location", "probe"},
                          {"reconnect.backoff.max.ms", "2000"}};
  std::string cause;
  for (const Properties* properties : {&shared, &role.defaults, &options.properties, &role.fixed}) {
    for (const auto& [name, value] : *properties) {
      if (properties == &options.properties && role.fixed.contains(name))
        throw Error("the Kafka property {} cannot be set, as posts could be lost", name);
      // librdkafka's own message may quote the value, which may be a secret.
      if (const auto outcome = conf->set(name, value, cause); outcome != RdKafka::Conf::CONF_OK)
        throw Error("the Kafka property {} {}", name,
                    outcome == RdKafka::Conf::CONF_UNKNOWN ? "is unknown" : "has a wrong value");
    }
  }
  conf->set("event_cb", &events, cause);
  return conf;
}

double lag_in(const std::string& statistics) {
  double lag = 0;
  for (const auto& topic : nlohmann::json::parse(statistics).value("topics", nlohmann::json())) {
    for (const auto& partition : topic.at("partitions")) {
      if (!partition.value("desired", false)) continue;
      // Before the first commit, all that the partition holds is left to do.
      const double first = std::max(
          {partition.value("committed_offset", 0.0), partition.value("lo_offset", 0.0), 0.0});
      lag += std::max(partition.value("ls_offset", 0.0) - first, 0.0);
    }
  }
  return lag;
}

}  // namespace

KafkaClients::KafkaClients(const KafkaOptions& options, RdKafka::DeliveryReportCb& deliveries,
                           RdKafka::DeliveryReportCb& lone_deliveries, Metrics& metrics)
    : metrics_(metrics) {
  if (std::set{options.posts_topic, options.results_topic, options.dead_letters_topic}.size() < 3)
    throw Error("posts, results and dead letters each need a topic of their own");
  std::string cause;
  const auto producing = configure(options, producer_role(), *this);
  const auto consuming = configure(options, consumer_role(), *this);
  producing->set("dr_cb", &deliveries, cause);
  consuming->set("group.id", options.group, cause);
  producer.reset(RdKafka::Producer::create(producing.get(), cause));
  producing->set("dr_cb", &lone_deliveries, cause);
  producing->set("batch.num.messages", "1", cause);
  if (producer) lone_producer.reset(RdKafka::Producer::create(producing.get(), cause));
  if (lone_producer) consumer.reset(RdKafka::KafkaConsumer::create(consuming.get(), cause));
  if (!consumer) throw Error("cannot start Kafka's clients: {}", cause);
  if (const auto failure = consumer->subscribe({options.posts_topic}))
    throw Error("cannot read {}: {}", options.posts_topic, RdKafka::err2str(failure));
}

KafkaClients::~KafkaClients() { consumer->close(); }

void KafkaClients::check() const {
  std::string cause;
  if (producer->fatal_error(cause) || lone_producer->fatal_error(cause) ||
      consumer->fatal_error(cause))
    throw Error("{}", cause);
}

void KafkaClients::event_cb(RdKafka::Event& event) {
  if (event.type() == RdKafka::Event::EVENT_STATS) {
    metrics_.kafka_lag.Set(lag_in(event.str()));
  } else if (event.type() == RdKafka::Event::EVENT_ERROR) {
    spdlog::warn("Kafka: {}", event.str());
  } else if (event.type() == RdKafka::Event::EVENT_LOG) {
    // Failures come as errors too, and each client complains of the other's properties.
    const bool is_news = event.severity() <= RdKafka::Event::EVENT_SEVERITY_WARNING &&
                         event.fac() != "FAIL" && event.fac() != "CONFWARN";
    spdlog::log(is_news ? spdlog::level::warn : spdlog::level::debug, "Kafka: {}", event.str());
  }
}

}  // namespace zouave::server
