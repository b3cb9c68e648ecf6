#include "web/security/fair_queue.h"

#include <gmock/gmock.h>

#include <future>
#include <vector>

#include "support/child.h"

namespace vmpulse::test {
namespace {

TEST(FairQueue, ANewcomerToAFullQueueDisplacesAndOvertakesThePeerThatFillsIt) {
  security::FairQueue queue(4, std::chrono::minutes(1));
  std::string order;
  std::vector<std::future<bool>> jobs;
  const auto submit = [&](const std::string& peer) {
    jobs.push_back(std::async(std::launch::async,
                              [&, peer] { return queue.Run(peer, [&] { order += peer; }); }));
  };
  queue.Run("a", [&] {
    for (size_t count = 1; count <= 4; ++count) {
      submit("a");
      ASSERT_TRUE(Eventually([&] { return queue.waiting() == count; }));
    }
    EXPECT_FALSE(queue.Run("a", [] {}));
    submit("b");
    EXPECT_FALSE(jobs[3].get());
    EXPECT_EQ(order, "");
  });
  jobs.clear();
  EXPECT_EQ(order, "abaa");
}

TEST(FairQueue, AJobThatWaitsTooLongIsNotRunAndOneThatThrowsBlocksNobody) {
  security::FairQueue queue(4, std::chrono::milliseconds(1));
  EXPECT_THROW(queue.Run("a",
                         [&] {
                           EXPECT_FALSE(queue.Run("b", [] { ADD_FAILURE(); }));
                           throw std::runtime_error("");
                         }),
               std::runtime_error);
  EXPECT_TRUE(queue.Run("b", [] {}));
}

}  // namespace
}  // namespace vmpulse::test
