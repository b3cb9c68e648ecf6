// The real exporter follows a VM whose second segment has readings, through its life and death.
#include <cmath>
#include <optional>
#include <random>

#include "exporter/faults/fixture.h"
#include "support/connection.h"
#include "support/prometheus.h"
#include "support/segments/readings_file.h"

namespace vmpulse::test {
namespace {

class VmWithReadings : public testing::Test {
 protected:
  using Made = HandMadeGeneration;

  VmWithReadings() {
    readings_.emplace(segments_ / "7-a");
    readings_->Publish(Lag(1, 5));
  }

  static Made Lag(uint64_t id, double value) {
    return Made(id).Family(Made::kGauge, "lag").Series(value, {{"topic", std::to_string(id)}});
  }

  [[nodiscard]] Command Flags() const { return Searching(segments_.path(), none_.path()); }

  static Samples ScrapeOneVm(Exporter& exporter, const std::string& up) {
    Samples samples = exporter.Scrape();
    EXPECT_EQ(samples.Text("vmpulse_vm_up"), up);
    EXPECT_EQ(samples.Text("many_total"), "1");
    EXPECT_EQ(samples.Sum("vmpulse_exporter_vms"), 1);
    EXPECT_EQ(samples.Sum("vmpulse_exporter_dropped_series"), 0);
    EXPECT_EQ(samples.Sum("vmpulse_exporter_file_errors_total"), 0);
    EXPECT_FALSE(samples.Has("vmpulse_vm_predecessor_clean_exit"));
    return samples;
  }

  void ExitCleanly() {
    ASSERT_EQ(pwrite(first_.get(), BytesOf(uint32_t{1}).data(), 4, 20), 4);
    first_ = {};
    readings_.reset();
  }

  // Runs the exporter under the limit of the Kubernetes sidecar.
  static Command InSidecar() { return {"prlimit", "--data=" + std::to_string(112640 << 10)}; }

  Scratch segments_{"/dev/shm"};
  Scratch none_;
  UniqueFd first_ = HoldAsWriter(segments_.Write("7-b", ManySeries("made", 7, 1).bytes()));
  std::optional<ReadingsFile> readings_;
};

TEST_F(VmWithReadings, SwitchingThemOffAndOnIsNoDeathAndChangesNoVerdict) {
  Exporter exporter(Flags());
  EXPECT_EQ(ScrapeOneVm(exporter, "1").Text("lag"), "5");
  readings_->Clear();
  EXPECT_FALSE(ScrapeOneVm(exporter, "1").Has("lag"));
  readings_->Publish(Lag(2, 6));
  EXPECT_EQ(ScrapeOneVm(exporter, "1").Text("lag"), "6");

  ASSERT_EQ(unlink((segments_ / "7-a").c_str()), 0);
  EXPECT_EQ(ScrapeOneVm(exporter, "1").Text("lag"), "6") << "a cleaner has deleted it";
  readings_.reset();
  EXPECT_FALSE(ScrapeOneVm(exporter, "1").Has("lag"));

  readings_.emplace(segments_ / "7-c", SecondSegment("made", 7, 2'000'000));
  readings_->Publish(Lag(1, 7));
  EXPECT_EQ(ScrapeOneVm(exporter, "1").Text("lag"), "7");
  ExitCleanly();
  const Samples dead = ScrapeOneVm(exporter, "0");
  EXPECT_EQ(dead.Text("vmpulse_vm_clean_exit"), "1");
  EXPECT_EQ(dead.Text("lag"), "7");
}

TEST_F(VmWithReadings, AFileThatWasLeftBehindYieldsToTheOneThatIsWritten) {
  Exporter exporter(Flags());
  readings_.reset();
  EXPECT_FALSE(ScrapeOneVm(exporter, "1").Has("lag"));
  readings_.emplace(segments_ / "7-c", SecondSegment("made", 7, 2'000'000));
  readings_->Publish(Lag(1, 7));
  EXPECT_EQ(ScrapeOneVm(exporter, "1").Text("lag"), "7");
  first_ = {};
  readings_.reset();
  const Samples dead = ScrapeOneVm(exporter, "0");
  EXPECT_EQ(dead.Text("vmpulse_vm_clean_exit"), "0");
  EXPECT_EQ(dead.Text("lag"), "7");
}

TEST_F(VmWithReadings, DamageCostsOnlyTheReadingsAndOnlyUntilTheNextGeneration) {
  Exporter exporter(Flags());
  ASSERT_EQ(ftruncate(readings_->fd(), Made::kOffset + 30), 0);
  const Samples samples = exporter.Scrape();
  EXPECT_FALSE(samples.Has("lag"));
  EXPECT_EQ(samples.Text("vmpulse_vm_up"), "1");
  EXPECT_EQ(samples.Sum("vmpulse_exporter_unreadable_files"), 1);
  readings_->Publish(Lag(2, 6));
  EXPECT_EQ(exporter.Scrape().Text("lag"), "6");
}

TEST_F(VmWithReadings, TheFlagOrTheKeyHidesTheGaugesOfADeadVm) {
  const Scratch etc;
  const Command with_key = {"--config.file",
                            etc.Write("c.yml", "compatibility: {jmx_exporter: true}")};
  Exporter by_flag(Flags() + Command{"--compatibility.jmx-exporter"});
  Exporter by_key(Flags() + with_key);
  Exporter overridden(Flags() + with_key + Command{"--compatibility.jmx-exporter=false"});
  EXPECT_TRUE(by_flag.Scrape().Has("lag"));
  ExitCleanly();
  EXPECT_FALSE(ScrapeOneVm(by_flag, "0").Has("lag"));
  EXPECT_FALSE(ScrapeOneVm(by_key, "0").Has("lag"));
  EXPECT_TRUE(ScrapeOneVm(overridden, "0").Has("lag"));
}

TEST_F(VmWithReadings, DumpAndListHaveThemAndReportDoesNot) {
  const Result dump = Execute(Vmpulse(Command{"dump"} + segments_.Files()));
  EXPECT_EQ(Samples(dump.output).Text("lag", {{"vm", "made"}}), "5");
  EXPECT_EQ(dump.errors, "");
  EXPECT_THAT(Execute(Vmpulse(Command{"list"} + Flags())).output,
              testing::ContainsRegex("\nmade +7 +- +up +- +- +2 +[^ ]*/7-b [^ ]*/7-a\n"));
  const Result report = Execute(Vmpulse(Command{"report"} + segments_.Files()));
  EXPECT_EQ(report.output, Execute(Vmpulse({"report", segments_ / "7-b"})).output);
  EXPECT_THAT(report.output, testing::HasSubstr("many_total"));
}

TEST_F(VmWithReadings, ARealPrometheusStoresEachKindAndSeesASeriesGo) {
  Made made(2);
  made.Family(Made::kCounter, "c_total").Series(NAN).Series(8, {{"a", ""}, {"le", "x"}});
  made.Family(Made::kUntyped, "c").Series(NAN, {{"quantile", "0.50"}}).Series(3, {{"b", "\n"}});
  readings_->Publish(made);
  Exporter exporter(Flags());
  Prometheus prometheus(exporter.address());
  EXPECT_TRUE(prometheus.Answers("c_total{le='x'}", "8"));
  EXPECT_TRUE(prometheus.Answers("c{quantile='0.50'}", "NaN"));
  readings_->Publish(Made(3).Family(Made::kCounter, "c_total").Series(2, {{"le", "x"}}));
  EXPECT_TRUE(prometheus.Answers("resets(c_total{le='x'}[1h]) * on () absent(c)", "1"));
  EXPECT_TRUE(prometheus.Answers("min_over_time(up[1h])", "1"));
}

// scripts/sanitize leaves these out.
using MemoryForReadings = VmWithReadings;

TEST_F(MemoryForReadings, AHundredThousandFitInTheSidecarWhileTheirGenerationsChange) {
  Exporter exporter(Flags(), InSidecar());
  for (int round = 2; round < 5; ++round) {
    readings_->Publish(BrokerGeneration(static_cast<uint64_t>(round), 1000 * round, 1000, 123456));
    EXPECT_EQ(exporter.Get("/metrics", {"Accept-Encoding: gzip"}).status, 200);
    EXPECT_EQ(Occurrences(exporter.Get("/metrics").body, "} 123456\n"), 100'000);
  }
  ExpectMebibytesUnder(exporter, "VmHWM", 56);
}

TEST_F(MemoryForReadings, TwoLargeRepliesAreNeverHeldAtOnce) {
  readings_->Publish(BrokerGeneration(2, 0, 1000, 1));
  Exporter exporter(Flags(), InSidecar());
  const UniqueFd slow = AskForMetrics(PortOf(exporter.address()));
  char first_byte = 0;
  ASSERT_EQ(read(slow.get(), &first_byte, 1), 1);
  EXPECT_EQ(exporter.Get("/metrics", {"Accept-Encoding: gzip"}).status, 200) << exporter.Errors();
}

TEST_F(MemoryForReadings, ALargeReplyThatHardlyShrinksIsSentAsItIs) {
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the test is repeatable
  std::vector<std::string> clients(500);
  for (std::string& client : clients) {
    while (client.size() < 1000) client += static_cast<char>('a' + random() % 26);
  }
  Made made(2);
  for (int family = 0; family < 44; ++family) {
    made.Family(Made::kGauge, "g" + std::to_string(family));
    for (const std::string& client : clients) made.Series(123456, {{"client", client}});
  }
  readings_->Publish(made);
  Exporter exporter(Flags(), InSidecar());
  const Reply reply = exporter.Get("/metrics", {"Accept-Encoding: gzip"});
  EXPECT_EQ(Occurrences(reply.headers, "gzip"), 0);
  EXPECT_EQ(Occurrences(reply.body, "} 123456\n"), 44 * 500) << exporter.Errors();
}

TEST_F(MemoryForReadings, ThoseThatDoNotFitInTheSidecarAreCutAndCounted) {
  Made made = BrokerGeneration(2, 0, 1900, 123456);
  readings_->Publish(made.Family(Made::kGauge, "small").Series(1));
  Exporter exporter(Flags(), InSidecar());
  EXPECT_EQ(exporter.Get("/metrics", {"Accept-Encoding: gzip"}).status, 200);
  const size_t served = Occurrences(exporter.Get("/metrics").body, "} 123456\n");
  const Samples rest(
      exporter.Get("/metrics?name[]=small&name[]=many_total&name[]=vmpulse_vm_dropped_series")
          .body);
  EXPECT_GT(served, 90'000);
  EXPECT_EQ(rest.Number("vmpulse_vm_dropped_series", {{"reason", "limit"}}), 190'000 - served);
  EXPECT_EQ(rest.Sum("small") + rest.Sum("many_total"), 2);
  EXPECT_EQ(Occurrences(exporter.Errors(), "largest families of its MBeans are cut"), 1);
}

TEST_F(MemoryForReadings, AHundredThousandTopicsThatHaveComeAndGoneLeaveNothingBehind) {
  Exporter exporter(Flags());
  double at_first = 0;
  for (uint64_t round = 0; round < 200; ++round) {
    Made made(2 + round);
    made.Family(Made::kGauge, "of_round_" + std::to_string(round));
    for (uint64_t topic = 500 * round; topic < 500 * (round + 1); ++topic) {
      made.Series(123456, {{"topic", "shop.payments.settled-orders.v" + std::to_string(topic)}});
    }
    readings_->Publish(made);
    ASSERT_EQ(Occurrences(exporter.Get("/metrics").body, "} 123456\n"), 500);
    if (round == 5) at_first = exporter.Mebibytes("RssAnon");
  }
  ExpectMebibytesUnder(exporter, "RssAnon", at_first + 0.5);
}

}  // namespace
}  // namespace vmpulse::test
