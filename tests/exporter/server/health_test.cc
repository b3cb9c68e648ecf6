// check-health.
#include <gmock/gmock.h>
#include <sched.h>

#include <csignal>
#include <cstdio>

#include "exporter/server/secured.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

class Health : public Secured {
 protected:
  [[nodiscard]] Command Flags() const { return Searching(vms_.path(), vms_.path()); }

  static Result Check(const std::string& address) {
    return Execute(Command{"env", "VMPULSE_LISTEN_ADDRESS=" + address} + Vmpulse({"check-health"}));
  }
};

TEST_F(Health, ItPassesWithoutCredentialsHoweverTheExporterIsSecuredAndLogsNothing) {
  const std::string users = UsersSection("ann", "one");
  const std::string mutual = kTls + kClientCertificates;
  for (const std::string& text :
       {std::string(), users, kTls, mutual + users, mutual + "  max_version: TLS12\n",
        mutual + "  curve_preferences: [CurveP521]\n"}) {
    Exporter& exporter = Start(text);
    const std::string log = exporter.Errors();
    const Result result = Check(exporter.address());
    EXPECT_EQ(result.status, 0) << text << result.errors;
    exporter.Signal(SIGTERM);
    exporter.Wait();
    EXPECT_THAT(exporter.Errors().substr(log.size()),
                testing::MatchesRegex("[^ ]+ info: stopping\n"));
  }
}

TEST_F(Health, EveryInterfaceMeansLoopbackAndTheFlagWins) {
  const Exporter exporter(Flags());
  const std::string port = exporter.address().substr(exporter.address().find(':'));
  for (const std::string host : {"", "0.0.0.0", "localhost"}) {
    EXPECT_EQ(Check(host + port).status, 0) << host;
  }
  const Result result = Execute(Command{"env", "VMPULSE_LISTEN_ADDRESS=" + FreeAddress()} +
                                Vmpulse({"check-health", "--web.listen-address", port}));
  EXPECT_EQ(result.output, "vmpulse answers at " + exporter.address() + "\n");
}

TEST_F(Health, EveryInterfaceIsReachedOverIpv6WhereThereIsNoIpv4) {
  REQUIRE_ROOT();
  // It runs in a network namespace, whose only address is ::1.
  Child inside([&] {
    if (unshare(CLONE_NEWNET) != 0) return 2;
    OutputOf({"sh", "-ec", "ip link set lo up; ip address del 127.0.0.1/8 dev lo"});
    Child exporter(Vmpulse({"--web.listen-address", ":10137"}) + Flags());
    exporter.AwaitError("serving");
    const Result result = Check(":10137");
    std::fputs((result.output + result.errors).c_str(), stdout);
    return result.status;
  });
  EXPECT_EQ(inside.Wait(), 0) << inside.Errors();
  EXPECT_EQ(inside.Output(), "vmpulse answers at [::1]:10137\n");
}

TEST_F(Health, AFrozenExporterFailsAndSoDoesAnAbsentOne) {
  Exporter exporter(Flags());
  exporter.Signal(SIGSTOP);
  const Result frozen = Check(exporter.address());
  EXPECT_EQ(frozen.status, 1);
  EXPECT_THAT(frozen.errors, HasSubstr(exporter.address() + " gave no answer within 3 seconds"));

  exporter.Kill();
  const Result absent = Check(exporter.address());
  EXPECT_EQ(absent.status, 1);
  EXPECT_THAT(absent.errors, HasSubstr(exporter.address() + ": Connection refused"));
}

TEST_F(Health, AnotherProgramOnThePortFails) {
  Child other(
      {"/usr/bin/python3", "-um", "http.server", "-b", "127.0.0.1", "-d", vms_.path(), "0"});
  other.ReadUntil("port ");
  const Result result = Check(":" + other.ReadUntil(" "));
  EXPECT_EQ(result.status, 1);
}

TEST(StartUp, WithoutRoomForItsThreadsTheExporterFailsAndDoesNotPretendToServe) {
  // Room for some of them, and for none.
  for (const auto& [limit, threads] :
       {std::pair("--data=30000000", "65 threads"), {"--data=1500000", "first threads"}}) {
    const Result result =
        Execute(Command{"prlimit", limit} + Vmpulse({"--web.listen-address", "127.0.0.1:0"}));
    EXPECT_EQ(result.status, 1) << limit;
    EXPECT_THAT(result.errors, HasSubstr("cannot start the server's " + std::string(threads)));
  }
}

TEST(StartUp, EightyMebibytesAreEnoughWhateverTheLimitOnStacks) {
  const Scratch none;
  Exporter exporter(Searching(none.path(), none.path()),
                    {"prlimit", "--stack=8388608", "--data=83886080"});
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_exporter_unreadable_files", {{"source", "segments"}}),
            "0");
}

}  // namespace
}  // namespace vmpulse::test
