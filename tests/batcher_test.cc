#include "zouave/server/batcher.h"

#include <latch>

#include "support/fixtures.h"

namespace zouave::testing {
namespace {

v1::LocateRequest request_with(const std::vector<std::string>& ids) {
  v1::LocateRequest request;
  for (const std::string& id : ids) request.add_posts()->set_id(id);
  return request;
}

// One worker, held inside its first batch until `open`, so that the test decides what is queued.
class BatcherTest : public ::testing::Test {
 protected:
  void SetUp() override {
    blocker = batcher.submit(request_with({"0"}));
    entered.wait();
  }

  std::vector<server::SharedReading> process(std::span<const server::Item> items) {
    if (batches.empty()) entered.count_down();
    open.wait();
    std::string& batch = batches.emplace_back();
    std::vector<server::SharedReading> results;
    for (const server::Item& item : items) {
      if (item.post->id() == "!") throw std::runtime_error("broken");
      batch += item.post->id();
      results.push_back(std::make_shared<link::Reading>("", text::decode(item.post->id())));
    }
    return results;
  }

  std::latch entered{1};
  std::latch open{1};
  std::vector<std::string> batches;
  size_t post_bytes = server::Batcher::cost_bytes(request_with({"a"}));
  server::Batcher batcher{[this](auto items) { return process(items); },
                          {.batch_bytes = 4 * post_bytes, .queue_bytes = 8 * post_bytes}};
  server::Batcher::Ticket blocker;
};

TEST_F(BatcherTest, CallsShareBatchesAndTakeTurns) {
  auto bulk = batcher.submit(request_with({"a", "b", "c", "d", "e", "f"}));
  auto small = batcher.submit(request_with({"X"}));
  open.count_down();
  const server::Work work = bulk.take();
  EXPECT_EQ(small.take().readings[0]->text, U"X");
  EXPECT_EQ(work.readings[5]->text, U"f");
  EXPECT_THAT(batches, ElementsAre("0", "aXbc", "def"));
}

TEST_F(BatcherTest, RefusesWorkPastItsLimitAndSkipsAbandonedWork) {
  auto abandoned = batcher.try_submit(request_with({"a", "b", "c", "d", "e", "f", "g"}));
  EXPECT_TRUE(abandoned);
  EXPECT_FALSE(batcher.try_submit(request_with({"x", "y"})));
  auto kept = batcher.submit(request_with({"z"}));
  abandoned.reset();
  open.count_down();
  kept.take();
  EXPECT_THAT(batches, ElementsAre("0", "z"));
}

TEST_F(BatcherTest, AFailingPostFailsAlone) {
  auto ticket = batcher.submit(request_with({"a", "!", "b"}));
  open.count_down();
  const server::Work work = ticket.take();
  EXPECT_EQ(work.readings[0]->error, "");
  EXPECT_THAT(work.readings[1]->error, HasSubstr("internal error"));
  EXPECT_EQ(work.readings[2]->error, "");
}

}  // namespace
}  // namespace zouave::testing
