#include "http/reply_limiter.h"

#include <gmock/gmock.h>

#include <atomic>
#include <deque>
#include <semaphore>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/child.h"

namespace vmpulse::test {
namespace {

using http::ReplyLimiter;
using namespace std::chrono_literals;

// A request whose client takes nothing, until it is told to or cut off.
class SlowClient {
 public:
  SlowClient(ReplyLimiter& limiter, size_t size)
      : thread_([this, &limiter, size] {
          limiter.Deliver([size] { return size; },
                          [this] {
                            is_sending_ = true;
                            done_.acquire();
                          },
                          [this] {
                            was_cut_off_ = true;
                            done_.release();
                          });
        }) {}
  ~SlowClient() { Finish(); }
  SlowClient(const SlowClient&) = delete;
  SlowClient& operator=(const SlowClient&) = delete;

  void Finish() { done_.release(); }
  [[nodiscard]] bool AwaitSending() const {
    return Eventually([this] { return is_sending_.load(); });
  }
  [[nodiscard]] bool is_sending() const { return is_sending_; }
  [[nodiscard]] bool was_cut_off() const { return was_cut_off_; }

 private:
  std::atomic<bool> is_sending_ = false;
  std::atomic<bool> was_cut_off_ = false;
  std::counting_semaphore<> done_{0};
  std::jthread thread_;
};

bool DeliverAtOnce(ReplyLimiter& limiter) {
  return limiter.Deliver([] { return size_t{1}; }, [] {}, [] {});
}

TEST(ReplyLimiter, WhileThereIsRoomNobodyIsCutOff) {
  ReplyLimiter limiter({.capacity = 100, .grace = 0s, .timeout = 1min});
  const SlowClient slow(limiter, 99);
  ASSERT_TRUE(slow.AwaitSending());
  EXPECT_TRUE(DeliverAtOnce(limiter));
  EXPECT_FALSE(slow.was_cut_off());
}

TEST(ReplyLimiter, OnlyAsManyOfTheOldestAreCutOffAsMakeRoom) {
  ReplyLimiter limiter({.capacity = 100, .grace = 1ms, .timeout = 1min});
  std::deque<SlowClient> slow;
  for (const size_t size : {10U, 30U, 50U, 40U}) {
    ASSERT_TRUE(slow.emplace_back(limiter, size).AwaitSending());
  }
  EXPECT_TRUE(DeliverAtOnce(limiter));
  std::vector<bool> cut_off;
  cut_off.reserve(slow.size());
  for (const SlowClient& client : slow) cut_off.push_back(client.was_cut_off());
  EXPECT_THAT(cut_off, testing::ElementsAre(true, true, false, false));
}

TEST(ReplyLimiter, TheNewestRequestGoesFirst) {
  ReplyLimiter limiter({.capacity = 1, .grace = 1h, .timeout = 1min});
  SlowClient first(limiter, 1);
  ASSERT_TRUE(first.AwaitSending());
  const SlowClient second(limiter, 1);
  ASSERT_TRUE(Eventually([&] { return limiter.waiting() == 1; }));
  const SlowClient third(limiter, 1);
  ASSERT_TRUE(Eventually([&] { return limiter.waiting() == 2; }));
  first.Finish();
  ASSERT_TRUE(third.AwaitSending());
  EXPECT_FALSE(second.is_sending());
}

TEST(ReplyLimiter, ARequestGivesUpRatherThanCutOffAReplyInItsGrace) {
  ReplyLimiter limiter({.capacity = 1, .grace = 1h, .timeout = 10ms});
  const SlowClient slow(limiter, 1);
  ASSERT_TRUE(slow.AwaitSending());
  EXPECT_FALSE(DeliverAtOnce(limiter));
  EXPECT_FALSE(slow.was_cut_off());
  EXPECT_EQ(limiter.waiting(), 0);
}

TEST(ReplyLimiter, AnExceptionFreesTheTurnAndTheRoom) {
  ReplyLimiter limiter({.capacity = 1, .grace = 1h, .timeout = 10ms});
  const auto fail = []() -> size_t { throw std::runtime_error("failed"); };
  EXPECT_THROW(limiter.Deliver(fail, [] {}, [] {}), std::runtime_error);
  EXPECT_THROW(limiter.Deliver([] { return size_t{1}; }, fail, [] {}), std::runtime_error);
  EXPECT_TRUE(DeliverAtOnce(limiter));
}

}  // namespace
}  // namespace vmpulse::test
