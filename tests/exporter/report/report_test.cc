// What a report shows of a VM, and how VMs add up.
#include <vmpulse/tables.h>

#include <bit>
#include <csignal>
#include <vmpulse/vmpulse.hpp>

#include "exporter/report/reports.h"
#include "support/expectations.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

class Reports : public ReportFixture {};

// Returns the text without the summary that opens it.
std::string TablesOf(const std::string& text) {
  return text.substr(text.find("Counters are totals."));
}

void CountALittleOfEverything() {
  vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_SLOW), 250);
  Enter(750);
  vmpulse_add(vmpulse_monitor_inflations_total(), 3);
  vmpulse_gauge_set(vmpulse_monitors_inflated(), 2);
  for (const double depth : {3, 7, 8, 30}) {
    vmpulse_histogram_observe(vmpulse_stack_trace_depth(), depth);
    vmpulse_maximum_observe(vmpulse_stack_trace_max_depth(), depth);
  }
  vmpulse_add(vmpulse_allocated_objects_total("Pair"), 30);
  vmpulse_add(vmpulse_allocated_bytes_total("Pair"), 480);
  vmpulse_add(vmpulse_allocated_objects_total("Text"), 10);
  vmpulse_add(vmpulse_allocated_bytes_total("Text"), 1120);
  const std::array mnemonics = {"load", "add", "store"};
  auto cursor = vmpulse_opcode_cursor_get(vmpulse_opcode_pair_table(mnemonics.data(), 3));
  for (const unsigned opcode : {0U, 0U, 1U, 0U, 1U, 2U}) vmpulse_count_opcode(&cursor, opcode);
  vmpulse_add_fractional(vmpulse_events_total("jit", "seconds"), 0.125);
  vmpulse_add_fractional(vmpulse_events_total("parser", "tokens"), 900);
  vmpulse_add_fractional(vmpulse_events_total("jit", "traces"), 12);
  DeclareCounter("myvm_yields_total", "Yields.").With().Add(5);
}

TEST_F(Reports, TheTextIsByAreaAndSorted) {
  const std::string text = Text({Record(CountALittleOfEverything, "myvm")});
  EXPECT_THAT(text, testing::ContainsRegex("^VM myvm \\(pid [0-9]+\\): down \\(exited\\)\n"));
  ExpectMatchesFile(text.substr(text.find('\n') + 2),
                    SourcePath("tests/exporter/report/golden.txt"));
}

TEST_F(Reports, JsonHasSharesTotalsAveragesAndCumulativeBuckets) {
  const Parsed report = Report({Record(CountALittleOfEverything)});
  EXPECT_EQ(report.json.at("areas").at(0).at("title"), "Monitors");
  EXPECT_EQ(report.Family(kEnters), R"({
    "name": "vmpulse_monitor_enters_total", "help": "Monitors entered, by the path taken.",
    "type": "counter", "total": {"value": 1000}, "series": [
      {"labels": {"path": "fast"}, "value": 750, "share": 0.75},
      {"labels": {"path": "slow"}, "value": 250, "share": 0.25}]})"_json);
  Json depth = report.Series("vmpulse_stack_trace_depth");
  EXPECT_EQ(depth["average"], 12);
  EXPECT_EQ(depth["buckets"][1], R"({"le": 8, "count": 2, "share": 0.5, "cumulative": 0.75})"_json);
  EXPECT_EQ(depth["buckets"].back()["le"], "+Inf");
  EXPECT_EQ(report.Family("vmpulse_stack_trace_max_depth")["type"], "maximum");
  EXPECT_FALSE(report.Family("vmpulse_events_total").contains("total"));
  EXPECT_EQ(report.Series("myvm_yields_total")["value"], 5);
}

TEST_F(Reports, TopAndFamilyChooseRowsAndTablesInDetail) {
  const std::string file = Record(CountALittleOfEverything);
  const Parsed largest = Report({file, "--top", "1"});
  EXPECT_EQ(largest.Family("vmpulse_allocated_bytes_total")["series"].size(), 1);
  EXPECT_EQ(largest.Series("vmpulse_allocated_bytes_total", {{"class", "Text"}})["value"], 1120);
  EXPECT_EQ(largest.Family(kEnters)["total"]["value"], 1000);

  const Parsed chosen = Report({file, "--family", "alloc.*bytes", "--family", "^myvm_"});
  EXPECT_EQ(chosen.Series("vmpulse_allocated_bytes_total", {{"class", "Pair"}})["average"], 16);
  EXPECT_EQ(chosen.json.at("areas").size(), 2);
  EXPECT_THAT(Text({file, "--family", "opcode"}), Not(HasSubstr("Counters are totals")));
  EXPECT_THAT(Text({file, "--family", "nothing"}), HasSubstr("No family that --family names"));
  EXPECT_EQ(Execute(ReportCommand({file, "--family", "*gc"})).status, 2);
  EXPECT_EQ(Execute(ReportCommand({file, "--top", "0"})).status, 2);
}

TEST_F(Reports, ClassesAndMethodsAreSummedAwayUnlessDetailIsAskedFor) {
  const std::string file = Record([] {
    CountALittleOfEverything();
    vmpulse_add(vmpulse_native_method_calls_total("open", VMPULSE_PATH_FAST), 1);
    vmpulse_add(vmpulse_native_method_calls_total("read", VMPULSE_PATH_FAST), 88);
    DeclareGauge("my_inflight", "", "method").With("GET").Set(3);
    vmpulse_gauge_set(vmpulse_class_depth("Pair", VMPULSE_KIND_CLASS), 2);
    vmpulse_add(vmpulse_lock_reservation_calls_total(VMPULSE_LOCK_ENTER, VMPULSE_SITE_STATIC), 1);
  });
  const Parsed brief = Report({file});
  EXPECT_EQ(brief.Series("vmpulse_native_method_calls_total", {{"path", "fast"}})["value"], 89);
  EXPECT_EQ(brief.Series("my_inflight", {{"method", "GET"}})["value"], 3);
  EXPECT_EQ(brief.json.at("more_detail"), true);
  EXPECT_EQ(Report({file, "--detail"}).json.at("more_detail"), false);
  EXPECT_EQ(brief.Series("vmpulse_allocated_bytes_total")["average"], 40);
  EXPECT_EQ(brief.Family("vmpulse_class_depth"), nullptr);
  EXPECT_THAT(TablesOf(Text({file})), testing::AllOf(Not(HasSubstr("Pair")), HasSubstr("static")));

  const std::string detail = Squeezed(Text({file, "--detail"}));
  EXPECT_THAT(detail, HasSubstr("1,120 112 70.0% Text\n480 16 30.0% Pair\n1,600 40 (total)\n"));
  EXPECT_THAT(detail, HasSubstr("88 98.9% read fast\n"));
  EXPECT_THAT(detail, HasSubstr("2 Pair class\n"));
}

TEST_F(Reports, SitesAndCallersOfWaitsAreDetail) {
  const std::string file = Record([] {
    vmpulse_add_fractional(vmpulse_lock_holder_seconds_total("Log.write", "Cart.add"), 6);
    vmpulse_add_fractional(vmpulse_lock_holder_seconds_total("Ledger.post", ""), 2);
    vmpulse_gauge_set(vmpulse_blocked_threads("Log", "Log.write", "Cart.show"), 3);
    vmpulse_gauge_set(vmpulse_virtual_threads(VMPULSE_VIRTUAL_THREAD_QUEUED), 40);
  });
  const Parsed brief = Report({file});
  EXPECT_EQ(brief.Series("vmpulse_lock_holder_seconds_total")["value"], 8);
  EXPECT_EQ(brief.Series("vmpulse_virtual_threads", {{"state", "queued"}})["value"], 40);
  EXPECT_THAT(TablesOf(Text({file})),
              testing::AllOf(HasSubstr("Waiting\n"), Not(HasSubstr("Cart"))));

  const std::string detail = Squeezed(Text({file, "--detail"}));
  EXPECT_THAT(detail, HasSubstr("75.0% Log.write Cart.add\n"));
  EXPECT_THAT(detail, HasSubstr("3 Log Log.write Cart.show\n"));
}

TEST_F(Reports, OnlyTheTopPairsAreShownButAllAreInTheShares) {
  const std::string file = Record([] {
    for (unsigned i = 1; i <= 30; ++i) {
      vmpulse_add(vmpulse_opcode_pairs_total("a", std::to_string(i).c_str()), i);
    }
  });
  Json pairs = Report({file}).Family("vmpulse_opcode_pairs_total");
  EXPECT_EQ(pairs["series"].size(), 20);
  EXPECT_EQ(pairs["series"][0]["labels"]["second"], "30");
  EXPECT_EQ(pairs["series"][0]["share"], 30.0 / 465);
  EXPECT_EQ(pairs["more_series"], 10);
  EXPECT_EQ(Report({file, "--detail"}).Family("vmpulse_opcode_pairs_total")["series"].size(), 30);
}

TEST_F(Reports, ACrashedVmIsReported) {
  Record([] {
    Enter(7);
    raise(SIGKILL);
  });
  EXPECT_EQ(Report({"made"}).FastEnters()["value"], 7);
  EXPECT_THAT(Text({"made"}), HasSubstr("no clean exit"));
}

TEST_F(Reports, CountsAddUpExactlyAndLevelsDoNot) {
  const auto vm = [this](uint64_t enters, double level) {
    return Record([=] {
      Enter(enters);
      vmpulse_gauge_set(vmpulse_monitors_inflated(), level);
      vmpulse_gauge_set(vmpulse_large_pages_enabled(), 1);
      vmpulse_maximum_observe(vmpulse_stack_trace_max_depth(), level);
    });
  };
  const Command files = {vm(uint64_t{1} << 63, 9), vm(3, 4)};
  const Parsed report = Report(files);
  EXPECT_EQ(report.FastEnters()["value"].dump(), "9223372036854775811");
  EXPECT_THAT(Text(files), HasSubstr(" 9,223,372,036,854,775,811 "));
  EXPECT_EQ(report.Series("vmpulse_stack_trace_max_depth")["value"], 9);
  EXPECT_EQ(report.Series("vmpulse_large_pages_enabled")["value"], 1);
  EXPECT_EQ(report.Series("vmpulse_monitors_inflated"),
            R"({"labels": {}, "lowest": 4, "highest": 9})"_json);

  const Parsed too_large = Report(files + Command{vm(uint64_t{1} << 63, 0), vm(1, 0)});
  EXPECT_EQ(too_large.Family(kEnters), nullptr);
  EXPECT_THAT(too_large.Notes(), HasSubstr("too large"));
}

TEST_F(Reports, HistogramsAreSummedOverTheBoundsThatTheyShare) {
  const auto vm = [this](std::vector<double> bounds) {
    return Record([&] {
      auto* family = vmpulse_histogram_family("size", "", nullptr, 0, bounds.data(), bounds.size());
      for (const double size : {1, 3, 9, 50}) {
        vmpulse_histogram_observe(vmpulse_histogram_get(family, nullptr), size);
      }
    });
  };
  EXPECT_THAT(Squeezed(Text({vm({1, 4, 10, 100}), vm({2, 4, 8, 10})})),
              HasSubstr("4 50.0% 50.0% 4\n2 25.0% 75.0% 10\n2 25.0% 100.0% +Inf\n"));
}

TEST_F(Reports, ANameWithTwoTypesIsLeftOutAndSaidToBe) {
  const Parsed report = Report({Record([] { DeclareGauge("size", "").With().Set(1); }),
                                Record([] { DeclareSummary("size", "").With().Observe(1); })});
  EXPECT_EQ(report.Family("size"), nullptr);
  EXPECT_THAT(report.Notes(), HasSubstr("size is left out"));
}

TEST_F(Reports, RepeatedFamiliesAndSeriesOfOneVmAddUp) {
  HandMadeSegment segment;
  segment.Family(HandMadeSegment::kCounter, "a_total", {"x"}).Cells(0, {0, 0, 1, 20, 300});
  segment.Family(HandMadeSegment::kCounter, "a_total", {"x"});
  segment.Series(0, 2, {"y"}).Series(0, 3, {"y"}).Series(1, 4, {"y"});
  EXPECT_EQ(Report({files_.Write("a", segment.bytes())}).Series("a_total", {{"x", "y"}})["value"],
            321);
}

TEST_F(Reports, NumbersThatAreNotFiniteSpoilNothing) {
  HandMadeSegment segment;
  segment.Cells(0,
                {0, 0, std::bit_cast<uint64_t>(std::nan("")), std::bit_cast<uint64_t>(-HUGE_VAL)});
  segment.Family(HandMadeSegment::kFractional, "a_total").Series(0, 2);
  segment.Family(HandMadeSegment::kGauge, "b").Series(1, 3);
  const std::string file = files_.Write("a", segment.bytes());
  EXPECT_THAT(Report({file}).Notes(), HasSubstr("a_total is left out"));
  EXPECT_EQ(Report({file}).Series("b")["value"], "-Inf");
  EXPECT_THAT(Squeezed(Text({file})), HasSubstr("\n-Inf b\n"));
}

TEST_F(Reports, ACounterThatOverflowedIsLeftOutAndCountedAloneInEveryOutput) {
  const auto vm = [this](double amount) {
    return Record([amount] {
      const auto family = DeclareFractionalCounter("work_total", "", "k");
      for (int i = 0; i < 2; ++i) family.With("huge").Add(amount);
      family.With("small").Add(1.5);
    });
  };
  const std::string overflowed = vm(1e308);
  const std::string warning = "1 series of work_total is left out for a value that is out of range";
  const Result dump = Execute(Vmpulse({"dump", overflowed}));
  EXPECT_THAT(dump.errors, HasSubstr(warning));
  Exporter exporter(Searching(folder_.path(), files_.path()));
  for (const Samples& samples : {Samples(dump.output), exporter.Scrape()}) {
    EXPECT_EQ(samples.Text("work_total"), "1.5");
    EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"reason", "invalid"}}), "1");
  }

  // No total or share can be known, nor that series' sum over VMs, nor its change between runs.
  const Parsed alone = Report({overflowed});
  EXPECT_THAT(alone.Notes(), HasSubstr(warning));
  EXPECT_EQ(alone.Family("work_total")["series"],
            Json::parse(R"([{"labels": {"k": "small"}, "value": 1.5}])"));
  EXPECT_FALSE(alone.Family("work_total").contains("total"));
  const std::string sound = vm(1);
  for (const Command& files : {Command{overflowed, sound}, Command{sound, overflowed}}) {
    EXPECT_EQ(Report(files).Family("work_total")["series"],
              Json::parse(R"([{"labels": {"k": "small"}, "value": 3}])"));
  }
  EXPECT_EQ(Report({overflowed, "--since", sound}).Series("work_total", {{"k", "huge"}}),
            Json({{"labels", {{"k", "huge"}}}, {"before", 2}, {"share_before", 2 / 3.5}}));
}

TEST_F(Reports, ACounterThatOverflowsBetweenTwoCopiesSpoilsNoOtherDifference) {
  const auto copy = [this](const std::string& name, double huge, double small) {
    HandMadeSegment segment;
    segment.Cells(0, {0, 0, std::bit_cast<uint64_t>(huge), std::bit_cast<uint64_t>(small)});
    segment.Family(HandMadeSegment::kFractional, "a_total", {"k"});
    return files_.Write(name, segment.Series(0, 2, {"huge"}).Series(0, 3, {"small"}).bytes());
  };
  const Parsed report = Report({copy("later", HUGE_VAL, 5), "--since", copy("earlier", 1e308, 2)});
  EXPECT_EQ(report.json["kind"], "difference");
  EXPECT_EQ(report.Family("a_total")["series"],
            Json::parse(R"([{"labels": {"k": "small"}, "value": 3}])"));
}

TEST_F(Reports, TheTextOfAVmStaysText) {
  // An escape sequence, a C1 control, a stray byte, a right-to-left override and its end.
  const std::string text = "\x1b[2J\r\n\t\"\\\xc2\x9b\xff\xe2\x80\xae\xe2\x80\xac\xc3\xa9";
  const std::string file = Record(
      [&] {
        DeclareCounter("a_total", text.c_str(), "x").With(text.c_str()).Add(1);
        DeclareHistogram("b", "", {1}, "x").With(text.c_str()).Observe(1);
      },
      text.c_str());
  const std::string shown = R"(\x1b[2J\x0d\x0a\x09"\\xc2\x9b\xff\xe2\x80\xae\xe2\x80\xacé)";
  EXPECT_EQ(Occurrences(Text({file}), shown), 5);

  const std::string json = Text({file, "--format", "json"});
  EXPECT_TRUE(
      std::ranges::all_of(json, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  EXPECT_EQ(Execute({"/usr/bin/python3", "-m", "json.tool"}, json).status, 0);
  const Samples dumped(Execute(Vmpulse({"dump", file})).output);
  const Labels labels = dumped.Select("a_total").at(0).labels;
  EXPECT_EQ(Parsed(json).Series("a_total", {{"x", labels.at("x")}})["value"], 1);
  EXPECT_EQ(Parsed(json).json["vms"][0]["name"], labels.at("vm"));
}

TEST_F(Reports, EveryCounterOfAStockJvmIsWhatDumpSays) {
  const std::string file = Fixture("jdk17-g1.perfdata");
  const Parsed report = Report({file});
  const Samples dumped(Execute(Vmpulse({"dump", file})).output);
  int compared = 0;
  for (Sample sample : dumped.all()) {
    if (!sample.name.ends_with("_total")) continue;
    for (const char* label : {"vm", "pid", "class"}) sample.labels.erase(label);
    EXPECT_EQ(report.Series(sample.name, sample.labels)["value"], Json::parse(sample.value));
    ++compared;
  }
  EXPECT_GT(compared, 20);
}

TEST_F(Reports, AnAverageNeedsBothItsNumbersFromEveryVm) {
  const auto vm = [this](double seconds, uint64_t count) {
    return Record([=] {
      if (seconds > 0) vmpulse_add_fractional(vmpulse_safepoint_seconds_total(), seconds);
      if (count > 0) vmpulse_add(vmpulse_safepoints_total(), count);
    });
  };
  const auto average = [this](const Command& files) {
    return Report(files).Series("vmpulse_safepoint_seconds_total")["average"];
  };
  EXPECT_EQ(average({vm(2, 1), vm(4, 1), vm(0, 0)}), 3);
  EXPECT_EQ(average({vm(2, 1), vm(0, 9)}), nullptr);
  EXPECT_EQ(average({vm(2, 1), vm(9, 0)}), nullptr);

  const Parsed pairs =
      Report({Record(CountALittleOfEverything),
              Record([] { vmpulse_add(vmpulse_opcode_executions_total("load"), 99); })});
  EXPECT_FALSE(pairs.Family("vmpulse_opcode_pairs_total")["series"][0].contains("of_first"));
}

TEST_F(Reports, HotMethodsAndHotLoopsHaveATableEach) {
  const std::string file = Record([] {
    for (unsigned i = 1; i <= 24; ++i) {
      const std::string method = "m" + std::to_string(i);
      vmpulse_add(vmpulse_method_events_total(method.c_str(), VMPULSE_POINT_ENTRY), i);
      vmpulse_add(vmpulse_method_events_total(method.c_str(), VMPULSE_POINT_EXIT), i);
      vmpulse_add(vmpulse_method_events_total(method.c_str(), VMPULSE_POINT_BACKEDGE),
                  i == 3 ? 7 : 0);
    }
    vmpulse_add(vmpulse_method_events_total(VMPULSE_OVERFLOW, VMPULSE_POINT_ENTRY), 700);
  });
  const std::string text = Squeezed(Text({file}));
  EXPECT_THAT(text, HasSubstr("Hot methods, by entries.\nvalue share method\n24 2.4% m24\n"));
  EXPECT_THAT(text, HasSubstr("5 0.5% m5\n(5 more)\n1,000 (total)\n"));
  EXPECT_THAT(text, HasSubstr("branches.\nvalue share method\n7 100.0% m3\n(23 more)\n"));
  EXPECT_THAT(text, HasSubstr("Method exits.\nvalue method\n300 (total)\n"));

  Json entries = Report({file, "--detail"}).Family("vmpulse_method_events_total");
  EXPECT_EQ(entries["part"], R"({"point": "entry"})"_json);
  EXPECT_EQ(entries["series"].size(), 25);
  EXPECT_EQ(entries["series"].back(), R"({"labels": {"method": "__overflow__", "point": "entry"},
                                          "value": 700, "share": 0.7})"_json);

  const std::string next =
      Record([] { vmpulse_add(vmpulse_method_events_total("m3", VMPULSE_POINT_BACKEDGE), 9); });
  EXPECT_THAT(Squeezed(Text({next, "--since", file})),
              HasSubstr("7 9 +2 +28.6% 100.0% 100.0% m3\n"));
}

TEST_F(Reports, TextFoldsZerosRoundsEstimatesAndSortsNumbersAsNumbers) {
  const std::string file = Record([] {
    Enter(0);
    vmpulse_add_fractional(vmpulse_estimated_allocated_objects_total("Pair"), 198850.063);
    vmpulse_gauge_set(vmpulse_gc_survivor_age_bytes("10"), 5);
    vmpulse_gauge_set(vmpulse_gc_survivor_age_bytes("2"), 5);
    vmpulse_gauge_set(vmpulse_gc_survivor_age_bytes("1"), -1234.5);
  });
  const std::string text = Squeezed(Text({file}));
  EXPECT_THAT(text, HasSubstr("All zero\n========\n\nvmpulse_monitor_enters_total "));
  EXPECT_THAT(text, Not(HasSubstr("Monitors")));
  EXPECT_THAT(text, HasSubstr("\n199,000 vmpulse_estimated"));
  EXPECT_THAT(text, HasSubstr("\n-1,234.5 1\n5 2\n5 10\n"));
  EXPECT_EQ(Report({file}).FastEnters()["value"], 0);
}

}  // namespace
}  // namespace vmpulse::test
