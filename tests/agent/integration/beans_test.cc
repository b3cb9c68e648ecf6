// What the agent polls, against jmx_exporter in the same JVM and against /proc.
#include <cmath>
#include <sstream>

#include "agent/integration/fixture.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using Values = std::map<std::pair<std::string, Labels>, double>;

Values JvmFamilies(const Samples& samples) {
  Values values;
  for (Sample sample : samples.all()) {
    sample.labels.erase("vm");
    sample.labels.erase("pid");
    if (sample.name.starts_with("jvm_"))
      values[{sample.name, sample.labels}] = std::stod(sample.value);
  }
  return values;
}

// Returns how far the agent's value may lie outside the two values that jmx_exporter gave before
// and after it. A scrape of jmx_exporter itself runs a thread, allocates and compiles.
double Tolerance(const std::string& name, const Labels& labels) {
  if (name.starts_with("jvm_native_memory")) return 8 << 20;
  if (name == "jvm_memory_used_bytes" || name == "jvm_memory_pool_used_bytes") return 1 << 20;
  if (name == "jvm_threads_state") {
    return labels.at("state") == "BLOCKED" || labels.at("state") == "NEW" ? 0 : 1;
  }
  return name.ends_with("_seconds_sum") || name.ends_with("_seconds_total") ? 1e-9 : 0;
}

std::string Differences(const Values& before, const Values& ours, const Values& after,
                        bool is_jdk8) {
  std::ostringstream out;
  Values all = ours;
  all.insert(after.begin(), after.end());
  for (const auto& [series, unused] : all) {
    const auto& [name, labels] = series;
    // On JDK 8 only the agent has native memory, and the bean may count a thread that merely waits
    // for deadlocked ones.
    if (is_jdk8 &&
        (name.starts_with("jvm_native_memory") || name.starts_with("jvm_threads_deadlocked")))
      continue;
    const auto value = [&key = series](const Values& values) {
      return values.contains(key) ? values.at(key) : NAN;
    };
    const double tolerance = Tolerance(name, labels);
    if (value(ours) >= std::min(value(before), value(after)) - tolerance &&
        value(ours) <= std::max(value(before), value(after)) + tolerance) {
      continue;
    }
    out << name << testing::PrintToString(labels) << ": " << value(ours) << " is not between "
        << value(before) << " and " << value(after) << "\n";
  }
  return out.str();
}

class Beans : public AgentTest {
 protected:
  // The heap is large enough that nothing is collected before both are listening.
  void ExpectAgreementWithJmxExporter(const Command& flags) {
    const Scratch scratch;
    const std::string address = FreeAddress();
    const std::string config = scratch.Write("jmx.yml", "excludeObjectNames: ['*:*']\n");
    ObservedJvm jvm(GetParam(), {"deadlock_interval=50ms",
                                 flags + Command{"-Xms600m", "-Xmx600m", "-Xmn400m",
                                                 "-XX:NativeMemoryTracking=summary",
                                                 "-XX:+PerfDisableSharedMem",
                                                 "-javaagent:" + Jar("jmx_prometheus_javaagent") +
                                                     "=" + address + ":" + config}});
    jvm.Do("Allocating.map " + config);
    jvm.Do("Allocating.direct 9 5000");
    jvm.Do("Contention.deadlock");
    // Waiting for a poll lets the agent read each collection before the next, even on a busy
    // machine.
    for (const char* command :
         {"allocate 250 100", "allocate 250 100", "allocate 250 100", "collect"}) {
      jvm.Do(command);
      static_cast<void>(jvm.ReadAfterPoll());
    }
    HttpClient client;
    const auto theirs = [&] {
      return JvmFamilies(Samples(client.Request("http://" + address + "/metrics").body));
    };
    std::string differences;
    Samples samples("");
    // jmx_exporter asks for native memory in a unit that JDK 8 does not accept, so it has no such
    // series there.
    EXPECT_TRUE(Eventually([&] {
      const Values before = theirs();
      samples = jvm.ReadAfterPoll();
      const Values ours = JvmFamilies(samples);
      return (differences = Differences(before, ours, theirs(), jdk() == 8)).empty();
    })) << differences;

    EXPECT_EQ(samples.Number("jvm_threads_deadlocked_monitor"), 2);
    EXPECT_EQ(samples.Number("jvm_threads_deadlocked"), 4);
    EXPECT_EQ(samples.Text("jvm_threads_state", {{"state", "BLOCKED"}}), "7");
    EXPECT_EQ(samples.Number("jvm_native_memory_committed_bytes", {{"pool", "Java Heap"}}),
              600 << 20);
    EXPECT_GT(samples.Sum("jvm_memory_pool_allocated_bytes_total"), 500 << 20);
  }
};

TEST_P(Beans, EveryJvmSeriesOfJmxExporterIsThereWithItsValue) {
  ExpectAgreementWithJmxExporter({});
}

TEST_P(Beans, SafepointsAgreeWithHsperfdataToTheMillisecond) {
  ObservedJvm& jvm = Start();
  for (int i = 0; i < 5; ++i) jvm.Do("collect");
  const Samples before = ReadBytes(Contents(jvm.PerfDataPath()));
  const Samples ours = jvm.ReadAfterPoll();
  const Samples after = ReadBytes(Contents(jvm.PerfDataPath()));
  EXPECT_GE(ours.Number("vmpulse_safepoints_total"), 5);
  for (const char* name : {"vmpulse_safepoints_total", "vmpulse_safepoint_seconds_total",
                           "vmpulse_safepoint_sync_seconds_total"}) {
    EXPECT_GE(ours.Number(name), before.Number(name) - 0.001) << name;
    EXPECT_LE(ours.Number(name), after.Number(name) + 1e-9) << name;
  }
}

TEST_P(Beans, SafepointsAreAbsentWhereTheJvmKeepsNoCount) {
  EXPECT_EQ(Start({"", {"-XX:-UsePerfData"}}).Read().Text("vmpulse_safepoints_total"), "absent");
}

TEST_P(Beans, ProcessFiguresAgreeWithProc) {
  ObservedJvm& jvm = Start();
  jvm.Do("allocate 100 10");

  for (const std::string name :
       {"cpu_seconds_total", "resident_memory_bytes", "anonymous_memory_bytes",
        "virtual_memory_bytes", "major_page_faults_total", "threads", "open_fds", "max_fds"}) {
    const double slack = name.ends_with("bytes") ? 1 << 20 : name.starts_with("cpu") ? 0.05 : 0;
    EXPECT_TRUE(Eventually([&] {
      const std::string family = "vmpulse_process_" + name;
      return std::abs(jvm.Read().Number(family) - jvm.ReadCopy().Number(family)) <= slack;
    })) << name;
  }
}

FOR_SETUPS(Beans);

using OtherCollectors = Beans;

TEST_P(OtherCollectors, SerialAgreesWithJmxExporter) {
  ExpectAgreementWithJmxExporter({"-XX:+UseSerialGC"});
}
TEST_P(OtherCollectors, ZAgreesWithJmxExporter) { ExpectAgreementWithJmxExporter({"-XX:+UseZGC"}); }

FOR_SETUPS(OtherCollectors, {17, 25}, {false});

TEST(Polls, DeadlocksAreSearchedForAtTheirOwnInterval) {
  ObservedJvm jvm({});
  EXPECT_EQ(jvm.ReadAfterPoll().Text("jvm_threads_deadlocked"), "0");
  ASSERT_EQ(jvm.Attach("deadlock_interval=24h").status, 0);
  EXPECT_EQ(jvm.ReadAfterPoll().Text("jvm_threads_deadlocked"), "0");
  jvm.Do("Contention.deadlock");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_EQ(samples.Text("jvm_threads_state", {{"state", "BLOCKED"}}), "7");
  EXPECT_EQ(samples.Text("jvm_threads_deadlocked"), "0");
  ASSERT_EQ(jvm.Attach("deadlock_interval=10ms").status, 0);
  EXPECT_EQ(jvm.ReadAfterPoll().Text("jvm_threads_deadlocked"), "4");
}

// With no probes, nothing but the agent's own check makes a poll wait for the JVM.
TEST(Polls, TheTimeOfTheLastOneStandsStillInAJvmThatHangsAtASafepoint) {
  const Scratch scratch;
  ObservedJvm jvm(
      {}, {"probes=none", {"-agentpath:" + BuildPath("lib/librival.so") + "=" + scratch / "stop"}});
  const ObservedJvm healthy({});
  const std::string name = "vmpulse_agent_last_poll_timestamp_seconds";
  EXPECT_NEAR(jvm.ReadAfterPoll().Number(name), static_cast<double>(time(nullptr)), 30);

  const std::string stop = scratch.Write("stop", "");
  jvm.Send("collect");
  jvm.ReadUntil("stopped\n");
  const double hung_at = healthy.ReadAfterPoll().Number(name);
  EXPECT_GT(healthy.ReadAfterPoll().Number(name), hung_at);
  EXPECT_LE(jvm.Read().Number(name), hung_at);
  EXPECT_EQ(jvm.Read().Text("vmpulse_vm_up"), "1");
  unlink(stop.c_str());
  EXPECT_GT(jvm.ReadAfterPoll().Number(name), hung_at);
}

TEST(Polls, ThereIsALastPollAtExit) {
  ObservedJvm jvm({}, {.options = "interval=1h"});
  jvm.Do("Allocating.direct 3 1000");
  EXPECT_EQ(jvm.Read().Text("jvm_buffer_pool_used_buffers", {{"pool", "direct"}}), "0");
  ASSERT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Read().Text("jvm_buffer_pool_used_buffers", {{"pool", "direct"}}), "3");
}

}  // namespace
}  // namespace vmpulse::test
