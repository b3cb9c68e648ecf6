// The parts of the probe `mbeans` that need no JVM.
#include <gmock/gmock.h>

#include "jvm/mbeans/polling/pace.h"
#include "jvm/mbeans/polling/stuck_reads.h"
#include "jvm/mbeans/series/families.h"
#include "jvm/mbeans/series/naming.h"
#include "jvm/mbeans/series/reading.h"

namespace vmpulse::jvm::mbeans {
namespace {

using namespace std::chrono_literals;
using segment::ReadingKind;
using testing::ElementsAre;
using testing::Pair;

std::string StemFor(const std::string& name) {
  return HeadingOf(name, "", {}, {}).value_or(Heading{"none"}).stem;
}

class MBeanSeries : public testing::Test {
 protected:
  static mbean_rules::RuleFile CounterAndGauge() {
    return {.rules = {{.kind = ReadingKind::kCounter}, {.kind = ReadingKind::kGauge}}};
  }

  static void Add(Reading& reading, uint32_t rule, std::vector<std::string> texts) {
    reading.Add(rule, 1, texts);
  }

  std::vector<Family> GroupAll(const Reading& reading, size_t max_families = 10) {
    std::vector<const Entry*> entries;
    entries.reserve(reading.entries.size());
    for (const Entry& entry : reading.entries) entries.push_back(&entry);
    return Group(entries, max_families, drops_);
  }

  const mbean_rules::RuleFile file_ = CounterAndGauge();
  SeriesMaker maker_{file_, 10};
  Drops drops_;
};

TEST(MBeanNames, LoseWhatPrometheusDoesNotAllowAndTheSuffixesOfOpenMetrics) {
  EXPECT_EQ(StemFor("kafka.server__Bytes-In:é"), "kafka_server_Bytes_In:_");
  EXPECT_EQ(StemFor("99th"), "_99th");
  EXPECT_EQ(StemFor("a_info_bucket_total_created"), "a");
  EXPECT_EQ(StemFor("a_Total_count"), "a_Total_count");
  EXPECT_EQ(StemFor("_total"), "total");
  EXPECT_EQ(StemFor("process_rate"), "process_rate");
}

TEST(MBeanNames, ThatBelongToOthersOrAreTooLongAreRefused) {
  for (const char* name : {"up", "up_total", "scrape_samples", "process_cpu_seconds",
                           "jmx_scrape_error", "vmpulse_agent_mbeans", "vmpulse_vm_up"}) {
    EXPECT_EQ(StemFor(name), "none") << name;
  }
  EXPECT_EQ(StemFor(std::string(201, 'a')), "none");
}

TEST(MBeanLabels, ALongTextIsCutBetweenCharacters) {
  const std::string fitting(segment::kMaxReadingTextBytes - 1, 'a');
  EXPECT_THAT(DecodeLabels(EncodeLabels({{"b", fitting + "é"}})), ElementsAre(Pair("b", fitting)));
}

TEST_F(MBeanSeries, MembersThatDisagreeMakeAFamilyUntyped) {
  Reading reading(maker_, {});
  Add(reading, 0, {"s1", "a_total", "first", "k", "1"});
  Add(reading, 1, {"s2", "a", "second", "k", "2"});
  Add(reading, 0, {"s3", "b", ""});
  const std::vector<Family> families = GroupAll(reading);
  ASSERT_EQ(families.size(), 2);
  EXPECT_EQ(families[0].Name(), "a");
  EXPECT_EQ(families[0].kind, ReadingKind::kUntyped);
  EXPECT_EQ(families[0].heading->help, "first");
  EXPECT_EQ(families[1].Name(), "b_total");
}

TEST_F(MBeanSeries, EqualLabelsBringInTheSubjectAndEqualSubjectsAreDropped) {
  Reading reading(maker_, {});
  for (const char* subject : {"s1", "s2", "s2"}) Add(reading, 1, {subject, "a", ""});
  Add(reading, 1, {"s3", "beyond_the_limit", ""});
  const std::vector<Family> families = GroupAll(reading, 1);
  ASSERT_EQ(families.size(), 1);
  EXPECT_TRUE(families[0].needs_subjects);
  EXPECT_EQ(families[0].members.size(), 2);
  EXPECT_EQ(drops_, (Drops{{{Drop::kLimit, 1}, 1}, {{Drop::kDuplicate, 1}, 1}}));
}

TEST_F(MBeanSeries, OneThatIsAddedAgainInAnotherPlaceTakesNoMoreOfTheCap) {
  Reading first(maker_, {});
  for (int i = 0; i < 8; ++i) Add(first, 0, {std::to_string(i), "a", ""});
  ASSERT_FALSE(maker_.HasRoom(0));
  Reading second(maker_, first.entries);
  for (int i = 8; i >= 1; --i) Add(second, 0, {std::to_string(i), "a", ""});
  EXPECT_EQ(second.entries[0].drop, Drop::kLimit);
  EXPECT_EQ(second.entries[1].series, first.entries[7].series);

  first.entries.clear();
  Reading third(maker_, second.entries);
  EXPECT_FALSE(third.Keep(0, 1)) << "There is room for it now.";
}

TEST_F(MBeanSeries, LongTextsMeetTheCapSooner) {
  Reading reading(maker_, {});
  for (int i = 0; i < 3; ++i)
    Add(reading, 0, {std::to_string(i), "a", "", "k", std::string(3000, 'v')});
  EXPECT_EQ(reading.entries[1].drop, Drop::kNone);
  EXPECT_EQ(reading.entries[2].drop, Drop::kLimit);
}

TEST(MBeanPace, GoesByTheCheapestOfThreePollsUpToFiveMinutes) {
  Pace pace;
  pace.AddPoll(20s);
  pace.AddPoll(1s);
  EXPECT_EQ(pace.Stretch(15s), 15s);
  pace.AddPoll(2s);
  EXPECT_EQ(pace.Stretch(15s), 50s);
  EXPECT_EQ(pace.Stretch(999ms), 999ms);
  for (int i = 0; i < 3; ++i) pace.AddPoll(20s);
  EXPECT_EQ(pace.Stretch(15s), 5min);
  EXPECT_EQ(pace.Stretch(1h), 1h);
}

TEST(StuckMBeanReads, CloseATypeAndThenItsDomain) {
  StuckReads stuck;
  for (int i = 0; i < 4; ++i) stuck.AddListed("a:name=x,type=T");
  EXPECT_FALSE(stuck.Allows("a:type=T,name=y"));
  EXPECT_TRUE(stuck.Allows("a:type=U"));
  for (int i = 0; i < 8; ++i) stuck.AddListed("a:type=V" + std::to_string(i));
  EXPECT_FALSE(stuck.Allows("a:type=U"));
  EXPECT_TRUE(stuck.Allows("b:type=T"));
  stuck.RemoveListed("a:name=x,type=T");
  EXPECT_TRUE(stuck.Allows("a:type=T,name=y"));
}

}  // namespace
}  // namespace vmpulse::jvm::mbeans
