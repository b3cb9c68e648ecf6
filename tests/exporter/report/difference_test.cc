// `vmpulse report --interval` and `--since`.
#include <vmpulse/catalog.h>

#include <csignal>
#include <filesystem>

#include "exporter/report/reports.h"
#include "support/jvms/observed_jvm.h"
#include "support/segments/forked_vm.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

void Collect(vmpulse_pause_kind kind, double seconds) {
  vmpulse_histogram_observe(vmpulse_gc_pause_duration_seconds(), seconds);
  vmpulse_maximum_observe(vmpulse_gc_max_pause_seconds(kind), seconds);
  vmpulse_gauge_set(vmpulse_gc_last_pause_seconds(kind), seconds);
}

void TwoPhases() {
  vmpulse_init("made");
  Enter((uint64_t{1} << 60) + 1);
  vmpulse_add(vmpulse_monitor_inflations_total(), 4);
  Collect(VMPULSE_PAUSE_MINOR, 2);
  Collect(VMPULSE_PAUSE_MAJOR, 3);
  Pause();
  Enter(3);
  vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_SLOW), 1);
  Collect(VMPULSE_PAUSE_MINOR, 1);
  Collect(VMPULSE_PAUSE_MAJOR, 4);
  Pause();
}

void ExpectSecondPhase(const Parsed& report) {
  EXPECT_EQ(report.json.at("kind"), "difference");
  Json fast = report.FastEnters();
  if (report.json.contains("seconds")) {
    EXPECT_DOUBLE_EQ(fast.at("per_second"), 3 / report.json.at("seconds").get<double>());
    fast.erase("per_second");
  }
  EXPECT_EQ(fast, R"({"labels": {"path": "fast"}, "value": 3, "share": 0.75})"_json);
  EXPECT_EQ(report.Series("vmpulse_gc_last_pause_seconds", {{"kind", "minor"}})["change"], -1);
  EXPECT_EQ(report.Family("vmpulse_monitor_inflations_total"), nullptr);
  EXPECT_EQ(report.Series("vmpulse_gc_pause_duration_seconds")["count"], 2);
  EXPECT_EQ(report.Series("vmpulse_gc_pause_duration_seconds")["average"], 2.5);
  EXPECT_EQ(report.Series("vmpulse_gc_last_pause_seconds", {{"kind", "minor"}})["value"], 1);
  EXPECT_EQ(report.Family("vmpulse_gc_max_pause_seconds")["series"],
            R"([{"labels": {"kind": "major"}, "value": 4}])"_json);
}

class Differences : public ReportFixture {
 protected:
  Parsed During(const Command& subjects, const std::function<void()>& act) {
    Child report(ReportCommand(subjects + Command{"--interval", "1h", "--format", "json"}));
    report.AwaitError("counting for 3600 s");
    act();
    report.Signal(SIGINT);
    EXPECT_EQ(report.Wait(), 0) << report.Errors();
    return Parsed(report.Output());
  }
};

TEST_F(Differences, AnIntervalShowsOnlyWhatHappenedMeanwhile) {
  ForkedVm vm(folder_.path(), TwoPhases);
  vm.AwaitPause();
  ExpectSecondPhase(During({"made"}, [&] {
    vm.Resume();
    vm.AwaitPause();
  }));
}

TEST_F(Differences, AnIntervalEndsByItself) {
  ForkedVm vm(folder_.path(), TwoPhases);
  vm.AwaitPause();
  const Parsed report = Report({"--interval", "0.02s"});
  EXPECT_GE(report.json.at("seconds"), 0.02);
  EXPECT_EQ(report.Family(kEnters), nullptr);
}

TEST_F(Differences, AFileIsFollowedThroughItsRemovalAndItsVmsDeath) {
  ForkedVm vm(folder_.path(), TwoPhases);
  vm.AwaitPause();
  const std::string file = folder_.Files().at(0);
  const Parsed report = During({file}, [&] {
    unlink(file.c_str());
    vm.Resume();
    vm.AwaitPause();
    vm.Kill();
  });
  ExpectSecondPhase(report);
  EXPECT_EQ(report.Family("vmpulse_process_resident_memory_bytes"), nullptr);
}

TEST_F(Differences, ARestartAddsTheOldVmsLastCountsToTheNewOnesFirst) {
  ForkedVm vm(folder_.path(), TwoPhases);
  vm.AwaitPause();
  Record([] { Enter(5000); });
  const Parsed report = During({"made"}, [&] {
    vm.Wait();
    Record([] { Enter(40); });
    Record([] { Enter(600); }, "another");
  });
  EXPECT_EQ(report.FastEnters()["value"], 43);
}

TEST_F(Differences, SinceACopyIsAReset) {
  ForkedVm vm(folder_.path(), TwoPhases);
  vm.AwaitPause();
  const std::string file = folder_.Files().at(0);
  const std::string copy = files_.Write("copy", Contents(file));
  vm.Resume();
  vm.AwaitPause();
  ExpectSecondPhase(Report({"made", "--since", copy}));
  ExpectSecondPhase(Report({"--since", copy, file}));
  ExpectSecondPhase(Report({"--since", copy}));

  const Parsed with_stranger = Report({file, Record([] { Enter(9); }), "--since", copy});
  ExpectSecondPhase(with_stranger);
  EXPECT_THAT(with_stranger.Notes(), HasSubstr("no earlier copy"));

  const Parsed backwards = Report({copy, "--since", file});
  EXPECT_EQ(backwards.FastEnters()["change"], -3);
  EXPECT_THAT(backwards.Notes(), HasSubstr("later copy"));
}

TEST_F(Differences, AnotherRunIsComparedSideBySide) {
  const std::string before = Record([] {
    Enter(200);
    vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_LAZY), 5);
    vmpulse_add(vmpulse_monitor_inflations_total(), 4);
    Collect(VMPULSE_PAUSE_MINOR, 2);
  });
  const std::string now = Record([] {
    Enter(150);
    vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_SLOW), 70);
    Collect(VMPULSE_PAUSE_MINOR, 1);
  });
  const std::string text = Squeezed(Text({now, "--since", before}));
  EXPECT_THAT(text, HasSubstr("before now change relative share_before share_now path\n"
                              "0 70 +70 0.0% 31.8% slow\n"
                              "200 150 -50 -25.0% 97.6% 68.2% fast\n"
                              "5 0 -5 -100.0% 2.4% 0.0% lazy\n"
                              "205 220 +15 +7.3% (total)\n"));
  EXPECT_THAT(text, HasSubstr("0 1 +1 1\n1 0 -1 -100.0% 2.5\n"));

  const Parsed report = Report({now, "--since", before});
  EXPECT_EQ(report.json.at("kind"), "comparison");
  EXPECT_EQ(report.Series("vmpulse_monitor_inflations_total"),
            R"({"labels": {}, "before": 4})"_json);
  EXPECT_EQ(report.Series("vmpulse_gc_max_pause_seconds", {{"kind", "minor"}}),
            R"({"labels": {"kind": "minor"}, "before": 2, "now": 1})"_json);
  EXPECT_EQ(report.Series("vmpulse_gc_pause_duration_seconds")["average_before"], 2);
}

TEST_F(Differences, WhatMayBeInTheOtherRunsOverflowIsNotCalledZero) {
  const auto run = [this](const char* name) {
    return Record([name] { vmpulse_add(vmpulse_exceptions_thrown_total(name), 2); });
  };
  EXPECT_EQ(Report({run("Oops"), "--detail", "--since", run(VMPULSE_OVERFLOW)})
                .Series("vmpulse_exceptions_thrown_total", {{"class", "Oops"}}),
            R"({"labels": {"class": "Oops"}, "now": 2, "share_now": 1})"_json);
}

TEST_F(Differences, AJvmsFileThatWasNotCopiedIsNotTakenForNews) {
  ObservedJvm jvm({});
  jvm.Do("collect");
  const std::string perfdata = files_.Write("perfdata", Contents(jvm.PerfDataPath()));
  jvm.Do("collect");
  const Parsed report = Report({std::to_string(jvm.pid()), "--path.segments", jvm.folder(),
                                "--path.perfdata", "/tmp", "--since", perfdata});
  EXPECT_EQ(report.Series("vmpulse_gc_collections_total", {{"kind", "major"}})["value"], 1);
  EXPECT_EQ(report.Family("vmpulse_gc_pause_duration_seconds"), nullptr);
  EXPECT_EQ(report.Family("vmpulse_process_cpu_seconds_total"), nullptr);
  EXPECT_THAT(report.Notes(), HasSubstr("a segment is left out"));

  // Both copies are one VM again, under whatever names.
  const std::string segment =
      files_.Write("segment", Contents(std::filesystem::directory_iterator(jvm.folder())->path()));
  EXPECT_EQ(Report({segment, perfdata}).json.at("vms").size(), 1);
}

TEST_F(Differences, OfTwoCopiesTheLaterCounts) {
  ForkedVm vm(folder_.path(), TwoPhases);
  vm.AwaitPause();
  const std::string file = folder_.Files().at(0);
  const std::string first_bytes = Contents(file);
  vm.Resume();
  vm.AwaitPause();
  const std::string second = files_.Write("second", Contents(file));
  const std::string first = files_.Write("first", first_bytes);
  for (const Command& both : {Command{first, second}, {second, first}, {first, "made"}}) {
    const Parsed report = Report(both);
    EXPECT_EQ(report.Series(kEnters, {{"path", "slow"}})["value"], 1);
    EXPECT_THAT(report.Notes(), HasSubstr(first + " is left out"));
  }
  const Parsed since = Report({"--since", first, "--since", second});
  EXPECT_EQ(since.Family(kEnters), nullptr);
  EXPECT_THAT(since.Notes(), HasSubstr(first + " is left out"));
}

TEST_F(Differences, WhatWasCountedWithoutItsDivisorHasNoAverage) {
  ForkedVm vm(folder_.path(), [] {
    vmpulse_init("made");
    vmpulse_add_fractional(vmpulse_safepoint_seconds_total(), 1);
    Pause();
    vmpulse_add_fractional(vmpulse_safepoint_seconds_total(), 1);
    vmpulse_add(vmpulse_safepoints_total(), 10);
  });
  vm.AwaitPause();
  const Json seconds =
      During({"made"}, [&] { vm.Wait(); }).Series("vmpulse_safepoint_seconds_total");
  EXPECT_EQ(seconds.at("value"), 1);
  EXPECT_FALSE(seconds.contains("average"));
}

TEST_F(Differences, TextFoldsWhatIsUnchanged) {
  const auto run = [this](uint64_t enters) {
    return Record([enters] {
      Enter(enters);
      vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_LAZY), 5);
      vmpulse_add(vmpulse_monitor_inflations_total(), 4);
    });
  };
  const std::string text = Squeezed(Text({run(2), "--since", run(1)}));
  EXPECT_THAT(text, HasSubstr("fast\n(1 unchanged)\n6 7 +1"));
  EXPECT_THAT(text, HasSubstr("Unchanged\n=========\n\nvmpulse_monitor_inflations_total\n"));
}

TEST_F(Differences, AnEmptyBaselineIsSaidToBe) {
  const std::string now = Record([] { Enter(1); });
  EXPECT_THAT(Report({now, "--since", files_.Write("bare", HandMadeSegment().bytes())}).Notes(),
              HasSubstr("nothing to compare with"));
  EXPECT_EQ(Execute(ReportCommand({now, "--since", files_.Write("empty", "")})).status, 1);
}

}  // namespace
}  // namespace vmpulse::test
