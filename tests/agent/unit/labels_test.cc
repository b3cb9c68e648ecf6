// Which values of a label get a series, and with which counts.
#include <gtest/gtest.h>
#include <vmpulse/vmpulse.h>

#include <map>
#include <mutex>
#include <thread>

#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm {
namespace {

using namespace std::chrono_literals;

class Cap : public testing::Test {
 protected:
  Cap() { Use(admission::kEvents); }

  void Use(const Admission& admission) {
    cap_ = std::make_unique<LabelCap>(64, admission);
    cap_->AddSink([this](LabelCap::Slot slot, double amount) { Add(slot, amount); });
  }

  void Add(LabelCap::Slot slot, double amount) {
    const std::lock_guard lock(mutex_);
    series_[cap_->Label(slot)] += amount;
  }

  void Count(const std::string& name, double amount = 1) {
    const LabelCap::Placement placement = cap_->AddWeight(cap_->FindClass(name), amount);
    placement.slot != 0 ? Add(placement.slot, amount) : cap_->Hold(placement, 0, amount);
  }

  // Ends a poll in which 200 values that were never seen before have each come once.
  void NoisyPoll() {
    for (int i = 0; i < 200; ++i) Count("noise" + std::to_string(noise_++));
    cap_->EndPoll(5s, false);
  }

  std::unique_ptr<LabelCap> cap_;
  std::mutex mutex_;
  std::map<std::string, double> series_;
  int noise_ = 0;
};

TEST_F(Cap, FortyMinutesOfNoiseTakeOnlyAQuarterOfTheSeries) {
  for (int poll = 0; poll < 480; ++poll) NoisyPoll();
  cap_->EndPoll(5s, true);
  EXPECT_EQ(series_.size(), 16 + 1);
  EXPECT_EQ(series_[VMPULSE_OVERFLOW], 480 * 200 - 16);
}

TEST_F(Cap, TwoEventsASecondBesideThousandsGetASeriesWithTheCountsOfBothPolls) {
  NoisyPoll();
  for (const double events : {2, 10}) {
    Count("loud", 50'000);
    Count("new", events);
    NoisyPoll();
  }
  EXPECT_EQ(series_["new"], 12);
  EXPECT_EQ(series_["loud"], 100'000);
}

TEST_F(Cap, TheBurstsOfAStartUpLeaveRoom) {
  for (int poll = 0; poll < 12; ++poll) {
    for (int i = 0; i < 100; ++i) Count("early" + std::to_string(poll * 100 + i), 500);
    cap_->EndPoll(5s, false);
  }
  EXPECT_EQ(series_.size(), 16 + 1);
}

TEST_F(Cap, QuickPollsAdmitTheSameRatesAsSlowOnes) {
  NoisyPoll();
  for (int poll = 0; poll < 6000; ++poll) {
    if (poll % 1000 == 0) Count("rare");
    if (poll % 25 == 0) Count("steady");
    cap_->EndPoll(20ms, false);
  }
  EXPECT_FALSE(series_.contains("rare"));
  EXPECT_TRUE(series_.contains("steady"));
}

TEST_F(Cap, OneLongEventOutweighsManyShortOnes) {
  Use({.least_amount = 0.02});
  for (int i = 0; i < 10'000; ++i) Count("frequent" + std::to_string(i % 20), 1e-6);
  Count("long", 30);
  cap_->EndPoll(5s, false);
  EXPECT_EQ(series_, (decltype(series_){{"long", 30}}));
}

TEST_F(Cap, ASmallShareMustLastLongerThanAStartUp) {
  Use({.least_share = 0.005});
  for (int poll = 0; poll < 12; ++poll) {
    for (int i = 0; i < 40; ++i) Count((poll < 4 ? "early" : "steady") + std::to_string(i));
    Count("large", 60);
    cap_->EndPoll(5s, false);
  }
  EXPECT_FALSE(series_.contains("early0"));
  EXPECT_EQ(series_.size(), 40 + 2);
}

TEST_F(Cap, SmallSharesLeaveTheLastSeriesToALargeOne) {
  Use({.least_share = 0.005});
  for (int poll = 0; poll < 200; ++poll) {
    for (int i = 0; i < 100; ++i) Count("minor" + std::to_string(poll / 10 * 100 + i));
    cap_->EndPoll(5s, false);
  }
  EXPECT_GE(series_.size(), 48 + 1);
  EXPECT_LE(series_.size(), 54 + 1);
  Count("culprit", 100);
  cap_->EndPoll(5s, false);
  EXPECT_EQ(series_["culprit"], 100);
}

TEST_F(Cap, IsNeverExceededAndCanBeRaised) {
  for (int i = 0; i < 65; ++i) {
    Count("heavy" + std::to_string(i), 1000);
    cap_->EndPoll(5s, false);
  }
  EXPECT_EQ(series_.size(), 64 + 1);
  EXPECT_EQ(series_[VMPULSE_OVERFLOW], 1000);
  cap_->set_limit(100);
  Count("heavy64", 1000);
  cap_->EndPoll(5s, false);
  EXPECT_EQ(series_["heavy64"], 1000);
}

TEST_F(Cap, AGaugeNeedsBothItsAmountAndItsShareAndWaitsForNoPoll) {
  Use({.least_amount = 10, .least_share = 0.01});
  EXPECT_EQ(cap_->FindLevel("small", 9, 9), 0);
  EXPECT_EQ(cap_->FindLevel("minor", 10, 1001), 0);
  EXPECT_STREQ(cap_->Label(cap_->FindLevel("large", 10, 1000)), "large");
  EXPECT_STREQ(cap_->Label(cap_->FindLevel("large", 1, 1000)), "large");
}

TEST_F(Cap, NoCountIsLostOrGivenToAnotherValueWhileThreadsRaceWithPolls) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 20'000; ++i) {
        Count(i % 2 == 0 ? "once" + std::to_string(i) : "often" + std::to_string(i / 400));
        if (i % 100 == 0) cap_->EndPoll(5s, false);
      }
    });
  }
  threads.clear();
  cap_->EndPoll(5s, true);
  double sum = 0;
  for (const auto& [value, count] : series_) {
    sum += count;
    if (value != VMPULSE_OVERFLOW) {
      EXPECT_LE(count, value.starts_with("once") ? 4 : 800) << value;
    }
  }
  EXPECT_EQ(sum, 80'000);
}

}  // namespace
}  // namespace vmpulse::jvm
