// The CPU time that a live `vmpulse top` takes with many JVMs, as a share of one core.
#include <fmt/format.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <thread>
#include <vector>

#include "bench/statistics.h"
#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

constexpr int kJvms = 100;
constexpr int kRounds = 6;
constexpr std::chrono::seconds kRound(10);

int Run() {
  const Scratch segments("/dev/shm");
  std::deque<Jvm> jvms;
  for (int i = 0; i < kJvms; ++i) {
    jvms.emplace_back(Command{"env", fmt::format("VMPULSE_NAME=jvm-{}", i), DefaultJava(),
                              "-Xmx32m", "-XX:TieredStopAtLevel=1",
                              AgentFlag("dir=" + segments.path())});
    for (const char* work : {"contend", "allocate 20 100", "Throwing.fresh 10 5"})
      jvms.back().Do(work);
  }

  int master = -1;
  int slave = -1;
  const winsize size{.ws_row = 50, .ws_col = 120};
  if (openpty(&master, &slave, nullptr, nullptr, &size) != 0) return 1;
  const Child top(Command{"sh", "-c", R"(exec "$@" <"$0" >"$0")", ttyname(slave), "env",
                          "TERM=xterm-256color"} +
                  Vmpulse({"top"}) + Searching(segments.path(), "/tmp"));
  std::thread([master] {
    for (std::array<char, 4096> screen{}; read(master, screen.data(), screen.size()) > 0;) {
    }
  }).detach();

  std::this_thread::sleep_for(kRound);
  std::vector<double> percents;
  for (int round = 0; round < kRounds; ++round) {
    const double before = top.CpuSeconds();
    std::this_thread::sleep_for(kRound);
    percents.push_back(100 * (top.CpuSeconds() - before) / kRound.count());
  }
  const Estimate share = Mean(percents);
  fmt::print("top with {} JVMs: {:.2f}% of a core ({:.2f} to {:.2f}), {:.0f} MiB; target 2%: {}\n",
             kJvms, share.mean, share.low, share.high, top.Mebibytes("VmHWM"),
             share.high <= 2 ? "met" : "MISSED");
  return 0;
}

}  // namespace
}  // namespace vmpulse::test

int main() { return vmpulse::test::Run(); }
