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

  std::vector<v1::Result> process(std::span<const server::Item> items) {
    if (batches.empty()) entered.count_down();
    open.wait();
    std::string& batch = batches.emplace_back();
    std::vector<v1::Result> results;
    for (const server::Item& item : items) {
      if (item.post->id() == "!") throw std::runtime_error("broken");
      batch += item.post->id();
      results.emplace_back().set_id(item.post->id());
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
  const v1::LocateResponse response = bulk.take();
  EXPECT_EQ(small.take().results(0).id(), "X");
  EXPECT_EQ(response.results(5).id(), "f");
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
  const v1::LocateResponse response = ticket.take();
  EXPECT_FALSE(response.results(0).has_error());
  EXPECT_TRUE(response.results(1).has_error());
  EXPECT_FALSE(response.results(2).has_error());
}

}  // namespace
}  // namespace zouave::testing
