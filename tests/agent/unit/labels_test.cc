// How the agent names classes and libraries, and which of them get a series.
#include <gtest/gtest.h>
#include <vmpulse/vmpulse.h>

#include <map>
#include <set>
#include <thread>

#include "jvm/labels/label_cap.h"
#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

using namespace std::chrono_literals;
using Cases = std::map<std::string, std::string>;

TEST(ClassLabel, IsJavasDottedForm) {
  for (const auto& [name, label] : Cases{{"Ljava/util/Map$Entry;", "java.util.Map$Entry"},
                                         {"java.util.Map$Entry", "java.util.Map$Entry"},
                                         {"[B", "byte[]"},
                                         {"[[Ljava.lang.String;", "java.lang.String[][]"},
                                         {"LI;", "I"},
                                         {"Lock", "Lock"}}) {
    EXPECT_EQ(ClassLabel(name), label);
  }
}

TEST(ClassLabel, DropsTheSerialNumberOfAGeneratedClass) {
  for (const auto& [name, label] : Cases{
           {"La/B$$Lambda$12/1867750575;", "a.B$$Lambda"},
           {"La/B$$Lambda$12.0x0000000800c01234;", "a.B$$Lambda"},
           {"[La/B$$Lambda.0x00007f0001000a00;", "a.B$$Lambda[]"},
           {"java.lang.invoke.LambdaForm$MH/0x00007f0001000a00", "java.lang.invoke.LambdaForm$MH"},
           {"Ljdk/proxy2/$Proxy17;", "jdk.proxy.$Proxy"},
           {"Lsun/reflect/GeneratedMethodAccessor7;", "sun.reflect.GeneratedMethodAccessor"},
           {"La/B$$EnhancerBySpringCGLIB$$1f2e3d4c;", "a.B$$EnhancerBySpringCGLIB"},
           {"La/B$$SpringCGLIB$$0;", "a.B$$SpringCGLIB"},
           {"La/B$$EnhancerByGuice$$1a2b;", "a.B$$EnhancerByGuice"},
           {"La/B$HibernateProxy$Zk3mQ9xA;", "a.B$HibernateProxy"},
           {"La/B$ByteBuddy$Zk3mQ9xA;", "a.B$ByteBuddy"},
           {"La/B_$$_jvst5e1_3;", "a.B_$$_jvst"},
           {"LScript42$_run_closure1;", "Script$_run_closure1"},
           {"Lscript1698765432101;", "script"}}) {
    EXPECT_EQ(ClassLabel(name), label);
  }
}

TEST(ClassLabel, KeepsNamesThatWereNotGenerated) {
  for (const char* name :
       {"a.B$1", "a.B$ProxyHandler", "org.h2.Http11Processor", "a.v2.ISO20022", "Größe", ""}) {
    EXPECT_EQ(ClassLabel(name), name);
  }
}

TEST(ClassLabel, IsCutBetweenCharacters) {
  std::string name = "x";
  for (int i = 0; i < 30'000; ++i) name += "ö";
  EXPECT_EQ(ClassLabel(name), name.substr(0, 255));
}

TEST(LibraryLabel, IsTheSameEachTimeALibraryIsUnpacked) {
  for (const auto& [path, label] :
       Cases{{"/usr/lib/libz.so.1.2.13", "libz.so.1.2.13"},
             {"/tmp/sqlite-3.50.3.0-0b9e1c52-7d3a-4f10-9c1e-123456789012-libsqlitejdbc.so",
              "sqlite-3.50.3.0-*-libsqlitejdbc.so"},
             {"/tmp/librocksdbjni8214772935114502211.so", "librocksdbjni*.so"},
             {"libfoo-20240131.so", "libfoo-20240131.so"}}) {
    EXPECT_EQ(LibraryLabel(path), label);
  }
}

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
