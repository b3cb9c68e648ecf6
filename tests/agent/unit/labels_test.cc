// Which values of a label get a series.
#include <gtest/gtest.h>
#include <vmpulse/vmpulse.h>

#include <set>
#include <thread>

#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm {
namespace {

using namespace std::chrono_literals;

class Cap : public testing::Test {
 protected:
  bool HasSeries(const std::string& value) { return cap_->Label(cap_->Find(value).slot) == value; }

  std::string Count(const std::string& name, double weight = 1) {
    return cap_->Label(cap_->AddWeight(cap_->FindClass(name), weight));
  }

  // Simulates five seconds in which `hot` has half of the weight, and values never seen before have
  // the rest.
  void Round(const std::string& hot) {
    for (int i = 0; i < 200; ++i) {
      labels_.insert(Count("noise" + std::to_string(noise_++ % 100'000)));
      if (!hot.empty()) labels_.insert(Count(hot));
    }
    cap_->EndRound(uptime_ += 5s);
  }

  int RoundsUntilAdmitted(const std::string& value) {
    int rounds = 0;
    for (; !HasSeries(value) && rounds < 1000; ++rounds) Round(value);
    return rounds;
  }

  std::unique_ptr<LabelCap> cap_ =
      std::make_unique<LabelCap>(64, LabelCap::kFirstComeShareOfClasses);
  std::set<std::string> labels_;
  std::chrono::seconds uptime_{};
  int noise_ = 0;
};

TEST_F(Cap, AnHourOfNoiseTakesOnlyAQuarterAndAHotValueThenGetsItsSeriesAtOnce) {
  while (uptime_ < 1h) Round("");
  EXPECT_EQ(labels_.size(), 16 + 1);
  EXPECT_TRUE(labels_.contains(VMPULSE_OVERFLOW));
  EXPECT_EQ(RoundsUntilAdmitted("late"), 1);
}

TEST_F(Cap, ValuesThatAreHotBrieflyCannotUseUpTheSeries) {
  for (int i = 0; uptime_ < 1h; ++i) Round("brief" + std::to_string(i));
  EXPECT_LE(labels_.size(), 34 + 1);
  EXPECT_LE(RoundsUntilAdmitted("late"), 3);
}

TEST_F(Cap, WithALeastRateValuesThatAreAloneButSlightTakeNoSeries) {
  cap_ = std::make_unique<LabelCap>(64, 0, 0.25);
  for (int i = 0; uptime_ < 1h; ++i) {
    EXPECT_EQ(Count("slight" + std::to_string(i % 20), 1.2), VMPULSE_OVERFLOW);
    cap_->EndRound(uptime_ += 5s);
  }
  Count("stuck", 5);
  cap_->EndRound(uptime_ += 5s);
  EXPECT_TRUE(HasSeries("stuck"));
}

TEST_F(Cap, ManyHotValuesAtStartUpStillLeaveSeriesForAnHourLater) {
  for (int i = 0; uptime_ < 20min; ++i) {
    for (int k = 0; k < 12; ++k) {
      for (int value = 0; value < 10; ++value) Count("early" + std::to_string(i * 10 + value), 100);
      Round("");
    }
  }
  while (uptime_ < 1h) Round("");
  EXPECT_LE(RoundsUntilAdmitted("late"), 12);
}

TEST_F(Cap, IsNeverExceededAndCanBeRaised) {
  uptime_ = 24h * 30;
  for (int i = 0; i < 48; ++i) {
    if (i == 0) Round("");
    ASSERT_LE(RoundsUntilAdmitted("hot" + std::to_string(i)), 12) << i;
  }
  EXPECT_EQ(RoundsUntilAdmitted("one too many"), 1000);
  cap_->set_limit(100);
  EXPECT_EQ(RoundsUntilAdmitted("one too many"), 1);
}

TEST_F(Cap, OneLongEventOutweighsManyShortOnes) {
  Round("");
  for (int i = 0; i < 10'000; ++i) Count("frequent" + std::to_string(i % 20), 1e-6);
  Count("long", 30);
  cap_->EndRound(uptime_);
  EXPECT_TRUE(HasSeries("long"));
  EXPECT_FALSE(HasSeries("frequent0"));
}

TEST_F(Cap, ThreadsAlwaysGetTheirOwnLabelOrTheOverflow) {
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 20'000; ++i) {
        const std::string value = "v" + std::to_string(i % 2 == 0 ? i : i / 400);
        const std::string label = Count(value);
        if (label != value && label != VMPULSE_OVERFLOW) ++wrong;
        if (i % 100 == 0) cap_->EndRound(24h);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace vmpulse::jvm
