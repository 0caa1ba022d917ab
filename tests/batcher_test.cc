#include "zouave/server/batcher.h"

#include <future>
#include <latch>

#include "support/fixtures.h"
#include "zouave/server/admission.h"

namespace zouave::testing {
namespace {

using Readings = std::vector<server::SharedReading>;
using Lane = server::Batcher::Lane;

// Holds each batch until `open`, so that a test decides what is queued.
struct Recorder final : server::Processor {
  Readings process(std::span<const server::Item> items) override {
    if (batches.empty()) entered.count_down();
    open.wait();
    std::string& batch = batches.emplace_back();
    Readings results;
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
};

// A post for each character, which is its id.
v1::LocateRequest request_with(std::string_view ids) {
  v1::LocateRequest request;
  for (const char id : ids) request.add_posts()->set_id(std::string(1, id));
  return request;
}

class BatcherTest : public ::testing::Test {
 protected:
  void SetUp() override {
    submit(blocker, "0");
    recorder->entered.wait();
  }

  std::future<Readings> submit(Lane& lane, std::string_view ids,
                               const std::shared_ptr<Recorder>& processor = nullptr) const {
    const auto promise = std::make_shared<std::promise<Readings>>();
    lane.submit(
        {request_with(ids), processor ? processor : recorder,
         [promise](const auto&, Readings readings) { promise->set_value(std::move(readings)); }});
    return promise->get_future();
  }

  std::shared_ptr<Recorder> recorder = std::make_shared<Recorder>();
  server::Metrics metrics;
  server::Batcher batcher{{.batch_tokens = server::estimated_tokens(request_with("abcd"))},
                          metrics};
  Lane blocker{batcher};
  Lane first{batcher};
  Lane second{batcher};
};

TEST_F(BatcherTest, CallersShareBatchesAndTakeTurns) {
  submit(first, "abc");
  auto bulk = submit(first, "defg");
  auto small = submit(second, "X");
  recorder->open.count_down();
  EXPECT_EQ(bulk.get()[3]->text, U"g");
  EXPECT_EQ(small.get()[0]->text, U"X");
  EXPECT_THAT(recorder->batches, ElementsAre("0", "aXbc", "defg"));
}

TEST_F(BatcherTest, SkipsAbandonedWork) {
  {
    Lane abandoned(batcher);
    submit(abandoned, "abcdefg");
  }
  auto kept = submit(first, "z");
  recorder->open.count_down();
  kept.wait();
  EXPECT_THAT(recorder->batches, ElementsAre("0", "z"));
}

TEST_F(BatcherTest, KeepsEachProcessorsPostsApart) {
  const auto other = std::make_shared<Recorder>();
  other->open.count_down();
  submit(first, "ab");
  auto last = submit(first, "cd", other);
  recorder->open.count_down();
  last.wait();
  EXPECT_THAT(recorder->batches, ElementsAre("0", "ab"));
  EXPECT_THAT(other->batches, ElementsAre("cd"));
}

TEST_F(BatcherTest, AFailingPostFailsAlone) {
  auto done = submit(first, "a!b");
  recorder->open.count_down();
  const Readings readings = done.get();
  EXPECT_EQ(readings[0]->error, "");
  EXPECT_THAT(readings[1]->error, HasSubstr("internal error"));
  EXPECT_EQ(readings[2]->error, "");
}

TEST(Batcher, EndsEachLanesTasksInOrderWhileOthersComeAndGo) {
  struct Echo final : server::Processor {
    Readings process(std::span<const server::Item> items) override {
      return Readings(items.size());
    }
  };
  constexpr size_t kTasks = 500;
  const auto echo = std::make_shared<Echo>();
  server::Metrics metrics;
  server::Batcher batcher({.workers = 4, .batch_tokens = 6}, metrics);
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&] {
      std::vector<size_t> order;
      std::promise<void> all_done;
      Lane lane(batcher);
      for (size_t task = 0; task < kTasks; ++task) {
        Lane(batcher).submit({request_with("abcde"), echo, [](const auto&, const auto&) {}});
        lane.submit(
            {request_with(std::string(task % 7, 'a')), echo, [&, task](const auto&, const auto&) {
               order.push_back(task);
               if (order.size() == kTasks) all_done.set_value();
             }});
      }
      all_done.get_future().wait();
      EXPECT_TRUE(std::ranges::is_sorted(order));
    });
  }
}

TEST(Admission, BoundsTokensAndBytesForEachKindOfCall) {
  constexpr size_t kTokens = 32'000;
  server::Admission admission({.tokens = kTokens, .bytes = 100 * server::Admission::kCallBytes});
  std::vector<std::shared_ptr<void>> open;
  const auto count_admitted = [&](server::Load call) {
    size_t count = 0;
    while (error_from([&] { open.push_back(admission.admit(call)); }) == "no error") ++count;
    return count;
  };
  EXPECT_EQ(count_admitted({.tokens = 1'000'000}), 16);
  EXPECT_EQ(count_admitted({.tokens = 1000}), 32);
  open.clear();
  EXPECT_EQ(count_admitted({.tokens = 1}), 100);
  EXPECT_EQ(count_admitted({.tokens = 2000, .bytes = 1 << 30}), 1);
}

}  // namespace
}  // namespace zouave::testing
