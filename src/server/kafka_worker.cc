#include "zouave/server/kafka_worker.h"

#include <spdlog/spdlog.h>

#include <deque>

#include "kafka_clients.h"
#include "zouave/base/error.h"
#include "zouave/io/networks.h"
#include "zouave/io/result_writer.h"

namespace zouave::server {
namespace {

using namespace std::chrono_literals;

// A record that has been read, until all that it gives is acknowledged.
struct Record {
  enum class Letter : uint8_t { kNone, kWhole, kReasonOnly };

  std::unique_ptr<RdKafka::Message> message;
  std::string source;  ///< "topic:partition:offset"
  std::string feed;
  std::future<v1::LocateResponse> response;
  std::string error;
  bool is_sent = false;
  size_t unacknowledged = 0;
  Letter letter = Letter::kNone;  ///< The dead letter that was last sent for it.

  [[nodiscard]] std::string_view value() const {
    return {static_cast<const char*>(message->payload()), message->len()};
  }
};

v1::LocateRequest request_in(const Record& record) {
  if (record.value().size() > kMaxRequestBytes)
    throw Error("the record is over {} bytes", kMaxRequestBytes);
  v1::LocateRequest request = io::request_in(record.value());
  for (int i = 0; i < request.posts_size(); ++i) {
    // The id stays the same if the record is read again.
    if (v1::Post& post = *request.mutable_posts(i); post.id().empty())
      post.set_id(i == 0 ? record.source : std::format("{}:{}", record.source, i));
  }
  return request;
}

struct Output {
  Record* record;
  std::string topic;
  std::string key;
  std::string value;
};

struct Failure {
  Output output;
  RdKafka::ErrorCode code;
};

struct Deliveries final : RdKafka::DeliveryReportCb {
  void dr_cb(RdKafka::Message& report) override {
    auto* record = static_cast<Record*>(report.msg_opaque());
    if (report.err() == RdKafka::ERR_NO_ERROR) {
      --record->unacknowledged;
      return;
    }
    failures.push_back({{record,
                         report.topic_name(),
                         {static_cast<const char*>(report.key_pointer()), report.key_len()},
                         {static_cast<const char*>(report.payload()), report.len()}},
                        report.err()});
  }

  std::vector<Failure> failures;
};

}  // namespace

class KafkaWorker::Loop {
 public:
  Loop(Service& service, const KafkaOptions& options)
      : service_(service),
        options_(options),
        clients_(options, batched_, lone_, service.metrics()) {}

  void run(const std::stop_token& stop) {
    while (!stop.stop_requested() && !service_.is_stopping()) {
      read_records();
      advance();
    }
    constexpr double kGraceSeconds = 20;  // Without a broker, the group reads them again later.
    for (const Stopwatch stopping; !records_.empty() && stopping.seconds() < kGraceSeconds;)
      advance();
  }

 private:
  void read_records() {
    constexpr size_t kMaxRecords = 5000;
    constexpr size_t kMaxBytes = size_t{16} << 20;
    while (unanswered_bytes_ < 4 * service_.stream_window_bytes() && held_bytes_ < kMaxBytes &&
           records_.size() < kMaxRecords) {
      std::unique_ptr<RdKafka::Message> message(
          clients_.consumer->consume(records_.empty() ? 100 : 0));
      if (message->err() != RdKafka::ERR_NO_ERROR) {
        if (message->err() != RdKafka::ERR__TIMED_OUT) spdlog::warn("Kafka: {}", message->errstr());
        return;
      }
      const std::string source =
          std::format("{}:{}:{}", message->topic_name(), message->partition(), message->offset());
      Record& record = records_.emplace_back(std::move(message), source);
      unanswered_bytes_ += record.value().size();
      held_bytes_ += record.value().size();
      try {
        v1::LocateRequest request = request_in(record);
        record.feed = request.feed();
        record.response = service_.send(*lane_, std::move(request));
      } catch (const Error& fault) {
        record.error = fault.what();
      }
    }
  }

  void advance() {
    for (Record& record : records_) {
      if (record.is_sent) continue;
      if (record.response.valid() && record.response.wait_for(0s) != std::future_status::ready)
        break;
      send_results(record);
    }
    clients_.producer->poll(records_.empty() ? 0 : 10);
    clients_.lone_producer->poll(0);
    for (Deliveries* deliveries : {&batched_, &lone_}) {
      for (Failure& failure : std::exchange(deliveries->failures, {}))
        recover(std::move(failure), deliveries == &lone_);
    }
    clients_.check();
    // Offsets move in the order of reading, so none passes a record that is unacknowledged.
    while (!records_.empty() && records_.front().is_sent && records_.front().unacknowledged == 0) {
      // This fails for a partition that has moved, whose new owner reads the record again.
      const std::unique_ptr<RdKafka::Error> moved(records_.front().message->offset_store());
      held_bytes_ -= records_.front().value().size();
      records_.pop_front();
    }
  }

  void send_results(Record& record) {
    record.is_sent = true;
    unanswered_bytes_ -= record.value().size();
    const auto response = record.response.valid() ? record.response.get() : v1::LocateResponse();
    for (const v1::Result& result : response.results()) {
      if (result.has_error()) {
        record.error = result.error();
      } else {
        produce({&record, options_.results_topic, result.id(), io::to_json(result)});
      }
    }
    if (!record.error.empty()) send_dead_letter(record, Record::Letter::kWhole);
  }

  void send_dead_letter(Record& record, Record::Letter letter) {
    if (std::exchange(record.letter, letter) == Record::Letter::kNone) {
      service_.metrics().dead_letters.Increment();
      spdlog::warn("The record {} goes to the dead letters", record.source);
    }
    const std::string* key = record.message->key();
    const bool is_whole = letter == Record::Letter::kWhole;
    produce({&record, options_.dead_letters_topic,
             is_whole && key != nullptr ? *key : record.source,
             std::string(is_whole ? record.value() : "")});
  }

  void produce(Output output, bool is_alone = false) {
    auto& [record, topic, key, value] = output;
    std::unique_ptr<RdKafka::Headers> headers(RdKafka::Headers::create());
    headers->add("source", record->source);
    topic == options_.dead_letters_topic ? headers->add("error", record->error)
                                         : headers->add("feed", record->feed);
    ++record->unacknowledged;
    RdKafka::Producer& producer = is_alone ? *clients_.lone_producer : *clients_.producer;
    RdKafka::ErrorCode failure{};
    while ((failure = producer.produce(topic, RdKafka::Topic::PARTITION_UA,
                                       RdKafka::Producer::RK_MSG_COPY, value.data(), value.size(),
                                       key.data(), key.size(), 0, headers.get(), record)) ==
           RdKafka::ERR__QUEUE_FULL)
      producer.poll(100);
    if (failure == RdKafka::ERR_NO_ERROR) {
      std::ignore = headers.release();  // The producer has taken them.
    } else {
      (is_alone ? lone_ : batched_).failures.push_back({std::move(output), failure});
    }
  }

  // The producers retry whatever can pass, so what is left is a size or the set-up's fault.
  void recover(Failure failure, bool was_alone) {
    Record& record = *failure.output.record;
    const bool was_letter = failure.output.topic == options_.dead_letters_topic;
    const bool is_too_large = failure.code == RdKafka::ERR_MSG_SIZE_TOO_LARGE ||
                              failure.code == RdKafka::ERR_RECORD_LIST_TOO_LARGE;
    if (!is_too_large || (was_alone && was_letter && record.letter == Record::Letter::kReasonOnly))
      throw Error("cannot write to {}: {}", failure.output.topic, RdKafka::err2str(failure.code));
    if (!was_alone) {
      // A broker refuses a batch as a whole, so this message may not be at fault.
      produce(std::move(failure.output), /*is_alone=*/true);
    } else if (was_letter) {
      send_dead_letter(record, Record::Letter::kReasonOnly);
    } else if (record.letter == Record::Letter::kNone) {
      record.error = "the result is larger than Kafka takes";
      send_dead_letter(record, Record::Letter::kWhole);
    }
    --record.unacknowledged;
  }

  Service& service_;
  KafkaOptions options_;
  Deliveries batched_;
  Deliveries lone_;
  KafkaClients clients_;
  Service::Lane lane_ = service_.open_stream();
  std::deque<Record> records_;  ///< In the order of reading. Messages go before their consumer.
  size_t unanswered_bytes_ = 0;
  size_t held_bytes_ = 0;
};

KafkaWorker::KafkaWorker(Service& service, const KafkaOptions& options,
                         std::function<void(const std::string&)> on_failure)
    : loop_(std::make_unique<Loop>(service, options)),
      thread_([this, on_failure = std::move(on_failure)](const std::stop_token& stop) {
        try {
          loop_->run(stop);
        } catch (const std::exception& failure) {
          on_failure(failure.what());
        }
        loop_.reset();
      }) {}

KafkaWorker::~KafkaWorker() = default;

}  // namespace zouave::server
