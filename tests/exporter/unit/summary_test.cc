// What a summary makes of readings at known times, and how it fits a screen.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "model/metric_builder.h"
#include "screen/list_screen.h"
#include "screen/vm_screen.h"
#include "summary/watch.h"
#include "summary/words.h"

namespace vmpulse::summary {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Source kTestSource{"test", "a test", 1, 1};
constexpr double kStart = 1'000'000;

class Readings {
 public:
  using Fill = std::function<void(MetricBuilder&)>;

  // The time is in seconds since the VM started.
  Summary At(double time, const Fill& fill) {
    MetricBuilder builder;
    fill(builder);
    MetricSet metrics = std::move(builder).Finish();
    metrics.is_from_agent = has_agent;
    Vm copy = vm;
    copy.parts = {{&kTestSource, &metrics}};
    watch_.Add(ViewsOf(Snapshot({copy}, {})), {time, kStart + time});
    return watch_.Summarise(5).at(0);
  }

  Vm vm{.name = "shop", .pid = "7", .liveness = Liveness::kAlive, .start_time = kStart};
  bool has_agent = false;

 private:
  Watch watch_;
};

std::vector<std::string> RowsOf(const Summary& summary, std::string_view topic) {
  std::vector<std::string> rows;
  for (const Section& section : summary.sections) {
    if (section.topic->key != topic) continue;
    for (const Row& row : section.rows) {
      rows.push_back(ValueText(section, row) + "|" + TrendText(section, row) + "|" +
                     TextOf(row).Joined());
    }
  }
  return rows;
}

std::string FigureOf(const Summary& summary, std::string_view key) {
  for (const Figure& figure : summary.figures) {
    if (figure.spec->key == key) return ValueText(figure);
  }
  return "absent";
}

Readings::Fill Holding(double seconds, const char* site = "a.Pool.take") {
  return [=](MetricBuilder& out) {
    out.PutReal(catalog::vmpulse_lock_holder_seconds_total, seconds, {site, "shop.Pages.order"});
  };
}

Readings::Fill PolledAt(double time, double cpu_seconds) {
  return [=](MetricBuilder& out) {
    out.PutReal(vocabulary::vmpulse_agent_last_poll_timestamp_seconds, kStart + time);
    out.PutReal(vocabulary::vmpulse_agent_poll_interval_seconds, 5);
    out.PutReal(vocabulary::vmpulse_process_cpu_seconds_total, cpu_seconds);
    out.PutReal(catalog::vmpulse_thread_pool_cpu_seconds_total, cpu_seconds, {"http-*"});
  };
}

TEST(SummaryUnits, HaveThreeDigitsAndAPrefix) {
  EXPECT_EQ(Spell(1536, Unit::kBytes), "1.5 KiB");
  EXPECT_EQ(Spell(1000 * 1024, Unit::kBytesPerSecond), "0.98 MiB/s");
  EXPECT_EQ(Spell(999'600, Unit::kPerSecond), "1M/s");
  EXPECT_EQ(Spell(12'345, Unit::kCount), "12.3k");
  EXPECT_EQ(Spell(1.02, Unit::kThreads), "1 thread");
  EXPECT_EQ(Spell(2.5, Unit::kCores), "250%");
  EXPECT_EQ(Spell(1e-6, Unit::kRatio), "<0.01%");
  EXPECT_EQ(Spell(0.25, Unit::kSeconds), "250 ms");
  EXPECT_EQ(SpellDuration(7980), "2h 13m");
}

TEST(Summaries, ARateCoversTheLastTenSeconds) {
  Readings readings;
  EXPECT_THAT(RowsOf(readings.At(0, Holding(500)), "holders"), ElementsAre());
  EXPECT_THAT(RowsOf(readings.At(2, Holding(508)), "holders"),
              ElementsAre("4 threads||shop.Pages.order → a.Pool.take"));
  for (int time = 4; time < 12; time += 2) readings.At(time, Holding(508));
  EXPECT_THAT(RowsOf(readings.At(12, Holding(508)), "holders"), ElementsAre());
}

TEST(Summaries, ACounterThatFallsGivesNoNegativeRate) {
  Readings readings;
  readings.At(0, Holding(500));
  EXPECT_THAT(RowsOf(readings.At(2, Holding(3)), "holders"), ElementsAre());
  EXPECT_THAT(RowsOf(readings.At(4, Holding(5)), "holders"), ElementsAre(HasSubstr("1 thread|")));
}

TEST(Summaries, ANewSeriesStartsAtZeroUnlessItIsTheAgents) {
  Readings library;
  library.At(0, Holding(0, "old"));
  EXPECT_THAT(RowsOf(library.At(2, Holding(6)), "holders"), ElementsAre(HasSubstr("3 threads|")));

  Readings agent;
  agent.has_agent = true;
  agent.At(0, Holding(0, "old"));
  const Summary first = agent.At(2, Holding(60));
  EXPECT_THAT(RowsOf(first, "holders"), ElementsAre(HasSubstr("new|")));
  EXPECT_TRUE(first.sections.at(0).rows.at(0).is_notable);
  EXPECT_THAT(RowsOf(agent.At(4, Holding(66)), "holders"), ElementsAre(HasSubstr("~3 threads|")));
}

TEST(Summaries, WhatTheAgentPollsIsDividedByTheTimeBetweenItsPolls) {
  Readings readings;
  readings.has_agent = true;
  readings.At(4, PolledAt(0, 100));
  EXPECT_EQ(FigureOf(readings.At(4.5, PolledAt(0, 100)), "cpu"), "-");
  const Summary summary = readings.At(6, PolledAt(5, 102.5));
  EXPECT_EQ(FigureOf(summary, "cpu"), "50%");
  EXPECT_THAT(RowsOf(summary, "cpu_by_pool"), ElementsAre("50%||http-*"));
  EXPECT_EQ(readings.At(17, PolledAt(5, 102.5)).health, Health::kUp);

  const Summary hung = readings.At(19, PolledAt(5, 102.5));
  EXPECT_EQ(hung.health, Health::kHung);
  EXPECT_EQ(FigureOf(hung, "cpu"), "-");
  EXPECT_THAT(RowsOf(hung, "cpu_by_pool"), ElementsAre());
}

TEST(Summaries, WhatGrowsComesBeforeWhatIsLargeAndTheOverflowComesLast) {
  const auto heap = [](double leak) {
    return [=](MetricBuilder& out) {
      const auto& family = catalog::vmpulse_estimated_live_bytes;
      out.PutReal(family, 90 * kMebibyte, {"byte[]", "a.Cache.fill", ""});
      out.PutReal(family, leak * kMebibyte, {"a.Audit", "a.Log.add", ""});
      out.PutReal(family, 1000, {"a.Small", "a.Main.main", ""});
      out.PutReal(family, leak * 200 * kMebibyte,
                  {VMPULSE_OVERFLOW, VMPULSE_OVERFLOW, VMPULSE_OVERFLOW});
    };
  };
  Readings readings;
  readings.At(0, heap(1));
  EXPECT_THAT(RowsOf(readings.At(60, heap(3)), "heap"),
              ElementsAre("3 MiB|+2 MiB|a.Log.add (a.Audit)", "90 MiB||a.Cache.fill (byte[])",
                          "600 MiB|+400 MiB|all others"));
}

TEST(Summaries, ADeadVmHasTotalsAndARestartedOneStartsAgain) {
  Readings readings;
  readings.At(0, Holding(10));
  readings.vm.liveness = Liveness::kDead;
  readings.vm.clean_exit = false;
  const Summary dead = readings.At(2, Holding(12));
  EXPECT_EQ(StateText(dead), "no clean exit");
  EXPECT_THAT(RowsOf(dead, "holders"), ElementsAre(HasSubstr("12 s|")));

  readings.vm = {
      .name = "shop", .pid = "7", .liveness = Liveness::kAlive, .start_time = kStart + 3};
  EXPECT_THAT(RowsOf(readings.At(4, Holding(50)), "holders"), ElementsAre());
}

TEST(Summaries, TheRuntimesExceptionsAreRankedByTheirRateButAreNotNotable) {
  const auto thrown = [](double seconds) {
    return [=](MetricBuilder& out) {
      const auto& family = catalog::vmpulse_estimated_exceptions_total;
      out.PutReal(family, 500 * seconds, {"EOF", "a.Log.read", "", "runtime"});
      out.PutReal(family, seconds, {"Bad", "a.Main.parse", "", "application"});
    };
  };
  Readings readings;
  readings.At(0, thrown(0));
  const Summary summary = readings.At(1, thrown(1));
  EXPECT_THAT(RowsOf(summary, "exceptions"),
              ElementsAre("500/s||a.Log.read (EOF, caught in the JDK)", "1/s||a.Main.parse (Bad)"));
  EXPECT_FALSE(summary.sections.at(0).rows.at(0).is_notable);
}

TEST(SummaryScreens, AnIdleVmWithANewLeakIsNamedAmongFiftyOthers) {
  const auto threads = [](bool has_leak) {
    return [=](MetricBuilder& out) {
      out.PutReal(catalog::vmpulse_site_threads, 200, {"a.Pool.start", ""});
      if (has_leak) out.PutReal(catalog::vmpulse_site_threads, 80, {"a.Mail.send", ""});
    };
  };
  Readings readings;
  std::vector<Summary> all(50, readings.At(0, threads(false)));
  all.push_back(readings.At(2, threads(true)));
  all.back().name = "leaking";
  screen::SortForList(all);
  EXPECT_THAT(screen::PlainText(screen::ListScreen(all, {80, 23}, 0)),
              testing::ContainsRegex("EXCEPTIONS\nleaking .*\nStarts threads +80  a.Mail.send\n"));
}

// Every topic has five rows, and those of the last topic that can be notable are.
Summary CrowdedSummary(const std::string& text) {
  Summary summary{.name = text, .pid = "7", .health = Health::kUp, .notes = {"A note."}};
  for (const FigureSpec& spec : kFigures) {
    summary.figures.push_back({&spec, spec.unit, 1e9, 2e9, {1, std::nullopt, 1e9}});
  }
  for (const Topic& topic : kTopics) {
    const Row row{
        {{"site", text}, {"caller", text}}, 1e9, 1e8, std::nullopt, topic.key == "jni_handles"};
    summary.sections.push_back({&topic, topic.unit, true, std::vector(5, row)});
  }
  return summary;
}

TEST(SummaryScreens, ANotableTopicGetsRoomFirstAndPackagesAreShortenedToFit) {
  const Summary summary = CrowdedSummary("org.apache.kafka.storage.LogSegment.append");
  const std::string text = screen::PlainText(screen::VmScreen(summary, {80, 10}, true));
  EXPECT_THAT(text, HasSubstr("JNI handles"));
  EXPECT_THAT(text, HasSubstr(" o.a.k.s.LogSegment.append → "));
}

RC_GTEST_PROP(SummaryScreens, FitAnySizeAndHaveNoControlCharacter, (const std::string& name)) {
  const screen::Size size{*rc::gen::inRange<size_t>(0, 130), *rc::gen::inRange<size_t>(0, 50)};
  const std::vector all(*rc::gen::inRange<size_t>(1, 4), CrowdedSummary(name));
  for (const screen::Lines& lines :
       {screen::VmScreen(all[0], size, true), screen::VmScreen(all[0], size, false),
        screen::ListScreen(all, size, all.size() - 1)}) {
    RC_ASSERT(lines.size() <= size.rows);
    for (const screen::Line& line : lines) {
      std::string text;
      for (const screen::Span& span : line) text += span.text;
      RC_ASSERT(screen::WidthOf(text) <= size.columns);
      RC_ASSERT(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }));
    }
  }
}

}  // namespace
}  // namespace vmpulse::summary
