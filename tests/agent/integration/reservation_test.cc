// Lock reservation, against a flight recording of the same JVM.
#include <sstream>

#include "agent/integration/fixture.h"

namespace vmpulse::test {
namespace {

constexpr const char* kReservationEnabled = "vmpulse_lock_reservation_enabled";
constexpr const char* kRevocations = "vmpulse_lock_reservation_revocations_total";
constexpr const char* kBulk = "vmpulse_lock_reservation_bulk_operations_total";

using Revocations = std::map<std::pair<std::string, Labels>, double>;

Revocations OfWorkload(const Samples& samples) {
  Revocations counts;
  for (Sample sample : samples.all()) {
    if (sample.name != kRevocations && sample.name != kBulk) continue;
    sample.labels.erase("vm");
    sample.labels.erase("pid");
    if (sample.labels["class"].starts_with("work.Revocations$")) {
      counts[{sample.name, sample.labels}] = std::stod(sample.value);
    }
  }
  return counts;
}

size_t LogsInMemory(const Jvm& jvm) {
  return Occurrences(Execute({"ls", "-l", "/proc/" + std::to_string(jvm.pid()) + "/fd"}).output,
                     "vmpulse-revocations");
}

class Reservation : public AgentTest {
 protected:
  static Launch WithBiasedLocks(const std::string& options) {
    return {options, {"-XX:+UseBiasedLocking", "-XX:BiasedLockingStartupDelay=0"}};
  }
  static std::string Request() { return jdk() == 8 ? "lock_reservation" : ""; }
};

TEST_P(Reservation, RevocationsAgreeWithAFlightRecording) {
  ObservedJvm& jvm = Start(WithBiasedLocks(Request()));
  const auto unspecified = [&jvm] {
    static_cast<void>(jvm.ReadAfterPoll());
    return jvm.ReadAfterPoll().Sum(kRevocations, Class("unspecified"));
  };
  const Scratch scratch;
  std::istringstream lines(jvm.Do("Revocations.record " + scratch / "oracle.jfr"));
  Revocations recorded;
  for (std::string line; std::getline(lines, line);) {
    const Sample sample = ParseSample(line);
    recorded[{sample.name, sample.labels}] = std::stod(sample.value);
  }
  // JDK 17's log does not name the class of an object whose owner has ended.
  if (jdk() == 17) {
    const auto orphans = recorded.extract({kRevocations, Class("work.Revocations$Orphan")});
    const double before = unspecified();
    jvm.Do("Revocations.orphans");
    EXPECT_EQ(unspecified() - before, orphans.mapped());
  }
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_EQ(samples.Text(kReservationEnabled), "1");
  EXPECT_EQ(OfWorkload(samples), recorded);
  EXPECT_EQ(samples.Text(kRevocations, Class("work.Revocations$Few")), "7");
  EXPECT_EQ(samples.Sum(kBulk, Class("work.Revocations$Many")), 2);
}

TEST_P(Reservation, ItCanBeSwitchedOffAndOnAndIsReadOnceMoreAtExit) {
  ObservedJvm& jvm = Start(WithBiasedLocks(Request() + ",interval=1h"));
  AttachAndAwaitPoll(jvm, "lock_reservation=off");
  jvm.Do("Revocations.cause");
  // If JDK 8 exits during a poll, the revocations since that poll began may be lost.
  AttachAndAwaitPoll(jvm, "lock_reservation");
  EXPECT_EQ(jvm.Read().Text(kRevocations, Class("work.Revocations$Few")), "absent");
  jvm.Do("Revocations.cause");
  // The agent delays an exit by a second at most. On a busy machine, reading a flight recording
  // takes longer than that.
  if (jdk() == 8) {
    const std::string before = LastPoll(jvm);
    jvm.Do("load " + BuildPath("lib/libexit_holder.so"));
    jvm.Send("Stress.exit exit");
    ASSERT_TRUE(Eventually([&] { return LastPoll(jvm) != before; }));
  }
  ASSERT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Read().Text(kRevocations, Class("work.Revocations$Few")), "7");
}

TEST_P(Reservation, AnAttachBringsBackALogThatWasDisabled) {
  ObservedJvm& jvm = Start(WithBiasedLocks(Request()));
  for (const char* few : {"7", "14"}) {
    ASSERT_EQ(jvm.Attach("lock_reservation").status, 0);
    jvm.Do("Revocations.cause");
    EXPECT_EQ(jvm.ReadAfterPoll().Text(kRevocations, Class("work.Revocations$Few")), few);
    Jcmd(jdk(), jvm, {"VM.log", "disable"});
  }
}

FOR_SETUPS(Reservation, {8, 11, 17});

TEST(Recorder, OnJdk8StartsAfterMainAndBeforeLocksAreBiased) {
  REQUIRE_JDK(8);
  ObservedJvm jvm({8}, {"lock_reservation,max_series=1000,interval=500ms",
                        {"-verbose:class", "-XX:+TraceBiasedLocking"}});
  // Each of these throws unless its text comes after the one before, the first of which is "ready".
  jvm.ReadUntil("jdk.jfr.Recording ");
  jvm.ReadUntil("Biased locking enabled");
  // The recorder may still be starting, and revocations must wait for it, because after 40 of them
  // the JVM stops biasing the class. It starts within a poll, so it runs once a later poll has
  // ended.
  static_cast<void>(jvm.ReadAfterPoll());
  jvm.Do("Revocations.orphans");
  EXPECT_EQ(jvm.ReadAfterPoll().Sum(kRevocations, Class("work.Revocations$Orphan")), 5);
  EXPECT_EQ(jvm.Wait(), 0);
}

TEST(Recorder, OnJdk8AnExitDuringAPollIsQuietAndLeavesNoFile) {
  REQUIRE_JDK(8);
  const Scratch temporary;
  ObservedJvm jvm({8, true}, {"lock_reservation", {"-Djava.io.tmpdir=" + temporary.path()}});
  jvm.Send("Revocations.exitDuringPoll");
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Errors(), "");
  EXPECT_THAT(temporary.Files(), testing::IsEmpty());
}

using NoReservation = AgentTest;

TEST_P(NoReservation, NothingRunsByDefaultOnJdk8OrWhereBiasedLockingIsOff) {
  ObservedJvm& jvm = Start({.flags = jdk() == 11 ? Command{"-XX:-UseBiasedLocking"} : Command{}});
  jvm.Do("Revocations.cause");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_EQ(samples.Text(kReservationEnabled), jdk() == 8 ? "1" : "0");
  EXPECT_EQ(samples.Text(kRevocations), "absent");
  EXPECT_EQ(samples.Number("vmpulse_agent_probe_enabled", {{"probe", "lock_reservation"}}),
            jdk() > 8);
  EXPECT_EQ(LogsInMemory(jvm), 0);
  const std::string pid = std::to_string(jvm.pid());
  EXPECT_THAT(Execute({"sh", "-c", "cat /proc/" + pid + "/task/*/comm"}).output,
              Not(testing::HasSubstr("JFR")));
}

FOR_SETUPS(NoReservation, {8, 11, 17, 21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
