// A long run of scrapes, while VMs start, fork, restart under one PID and are killed.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <re2/re2.h>
#include <sched.h>
#include <sys/wait.h>
#include <vmpulse/tables.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <memory>
#include <random>
#include <vmpulse/vmpulse.hpp>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

constexpr int kScrapes = 20'000;
constexpr int kScrapesPerRestart = 25;

// With its opcode table, a segment has at least this size.
constexpr size_t kOpcodes = 128;
constexpr double kSegmentMebibytes = 0.125;

// Counts in a new thread, and so in whichever shard is free. False once the test says to stop.
bool Work(int turns) {
  bool goes_on = true;
  InThreads(1, [&](int) {
    const std::array<const char*, kOpcodes> mnemonics{};
    auto cursor = vmpulse_opcode_cursor_get(vmpulse_opcode_pair_table(mnemonics.data(), kOpcodes));
    const auto calls = DeclareCounter("calls_total", "", "kind");
    const auto busy = DeclareFractionalCounter("busy_seconds_total", "").With();
    const auto sizes = DeclareHistogram("sizes", "", {1.0, 2.0}).With();
    pollfd input{STDIN_FILENO, POLLIN, 0};
    for (int turn = 0; turn < turns && goes_on; ++turn) {
      for (int i = 0; i < 1000; ++i) {
        vmpulse_count_opcode(&cursor, 7);
        busy.Add(0.1);
        sizes.Observe(1 + i % 3);
      }
      calls.With(turn < 5 ? "early" : "late").Add();
      goes_on = poll(&input, 1, 2) == 0;
    }
  });
  return goes_on;
}

void Live(const char* name, bool forks) {
  ASSERT_EQ(vmpulse_init(name), 0);
  while (Work(10)) {
    if (!forks) continue;
    const pid_t worker = fork();
    if (worker == 0) {
      vmpulse_after_fork();
      Work(20);
      _exit(0);
    }
    Work(20);
    waitpid(worker, nullptr, 0);
  }
}

// As process 1 of a new PID namespace.
std::unique_ptr<ForkedVm> StartInContainer(const std::string& folder, const char* name,
                                           bool forks) {
  const UniqueFd own(open("/proc/self/ns/pid", O_RDONLY));
  EXPECT_EQ(unshare(CLONE_NEWPID), 0);
  auto vm = std::make_unique<ForkedVm>(folder, [=] { Live(name, forks); });
  EXPECT_EQ(setns(own.get(), CLONE_NEWPID), 0);
  return vm;
}

// Checks each scrape against earlier ones of the same VM, which is recognised by its start time.
class Witness {
 public:
  void Check(const Samples& samples) {
    std::map<std::string, Values> vms;
    for (const auto& [name, labels, value] : samples.all()) {
      if (!labels.contains("vm")) continue;
      std::string series = name;
      for (const auto& [label, text] : labels) {
        if (label != "vm" && label != "pid") series += " " + text;
      }
      vms[labels.at("vm") + " " + labels.at("pid")][series] = std::stod(value);
    }
    for (auto& [vm, values] : vms) {
      SCOPED_TRACE(vm);
      CheckHistogram(values);
      auto& lives = lives_[vm];
      const double start = values.at("vmpulse_vm_start_time_seconds");
      CheckProgress(lives[start], values);
      ASSERT_EQ(start, lives.rbegin()->first) << "a predecessor came back";
      lives[start] = std::move(values);
    }
  }

  // Counts only the VMs whose name and PID, with a space between, match the pattern.
  [[nodiscard]] size_t LivesOf(const std::string& pattern) const {
    size_t count = 0;
    for (const auto& [vm, lives] : lives_) count += RE2::FullMatch(vm, pattern) ? lives.size() : 0;
    return count;
  }

 private:
  using Values = std::map<std::string, double>;

  static void CheckHistogram(const Values& values) {
    if (!values.contains("sizes_count")) return;
    EXPECT_LE(values.at("sizes_bucket 1.0"), values.at("sizes_bucket 2.0"));
    EXPECT_LE(values.at("sizes_bucket 2.0"), values.at("sizes_bucket +Inf"));
    EXPECT_EQ(values.at("sizes_bucket +Inf"), values.at("sizes_count"));
  }

  static void CheckProgress(const Values& before, const Values& now) {
    const bool was_dead = !before.empty() && before.at("vmpulse_vm_up") == 0;
    if (was_dead) {
      EXPECT_EQ(now.at("vmpulse_vm_up"), 0);
      CheckFinalSum(now);
    }
    for (const auto& [series, value] : before) {
      if (series.find("_total") == std::string::npos && !series.starts_with("sizes")) continue;
      ASSERT_TRUE(now.contains(series)) << series;
      EXPECT_GE(now.at(series), value) << series;
      EXPECT_TRUE(!was_dead || now.at(series) == value) << series;
    }
  }

  // Each bucket stands for one size. A kill may come between an observation's two stores.
  static void CheckFinalSum(const Values& values) {
    if (!values.contains("sizes_count")) return;
    EXPECT_NEAR(values.at("sizes_sum"),
                3 * values.at("sizes_count") - values.at("sizes_bucket 1.0") -
                    values.at("sizes_bucket 2.0"),
                3);
  }

  std::map<std::string, std::map<double, Values>> lives_;
};

double MebibytesIn(const Scratch& folder) {
  double bytes = 0;
  for (const std::string& path : folder.Files()) {
    std::error_code swept;
    const auto size = std::filesystem::file_size(path, swept);
    if (!swept) bytes += static_cast<double>(size);
  }
  return bytes / (1 << 20);
}

TEST(Time, NoCounterFallsAndNothingPilesUpInTwentyThousandScrapes) {
  REQUIRE_ROOT();
  const Scratch segments("/dev/shm");
  const Scratch etc;
  Exporter exporter(Searching(segments.path(), etc.path()) +
                    Command{"--config.file", etc.Write("c.yml", "vms: {grace_period: 50ms}")});
  const std::string& folder = segments.path();
  ForkedVm steady(folder, [] { Live("steady", false); });
  const std::array<std::function<std::unique_ptr<ForkedVm>()>, 3> starts = {
      [&] { return std::make_unique<ForkedVm>(folder, [] { Live("plain", false); }); },
      [&] { return StartInContainer(folder, "restarted", false); },
      [&] { return StartInContainer(folder, "forking", true); }};
  std::array<std::unique_ptr<ForkedVm>, starts.size()> vms;

  Witness witness;
  std::mt19937 random(1);
  size_t slot = 0;
  double warm_mebibytes = 0;
  double most_in_folder = 0;
  for (int scrape = 0; scrape < kScrapes && !HasFailure(); ++scrape) {
    // Neither is waited for, so that scrapes meet VMs as they start and as they die.
    if (scrape % kScrapesPerRestart == 0) {
      vms.at(slot).reset();
      vms.at(slot) = starts.at(slot)();
      most_in_folder = std::max(most_in_folder, MebibytesIn(segments));
      slot = (slot + 1) % vms.size();
    } else if (scrape % kScrapesPerRestart == kScrapesPerRestart - 5 && vms.at(slot)) {
      random() % 2 == 0 ? vms.at(slot)->Signal(SIGKILL) : vms.at(slot)->Resume();
    }
    witness.Check(exporter.Scrape());
    if (scrape == kScrapes / 4) warm_mebibytes = exporter.Mebibytes("RssAnon");
  }

  const Samples last = exporter.Scrape();
  EXPECT_EQ(last.Sum("vmpulse_exporter_file_errors_total"), 0);
  EXPECT_LT(exporter.Mebibytes("RssAnon"), warm_mebibytes + 0.5);
  EXPECT_LT(last.Number("vmpulse_exporter_process_open_fds"), 20);
  EXPECT_EQ(witness.LivesOf("steady .*"), 1);
  EXPECT_GT(witness.LivesOf("restarted 1"), 100);
  EXPECT_GT(witness.LivesOf("forking 1"), 100);
  EXPECT_GT(witness.LivesOf("forking ([2-9]|..+)"), 10);

  // 16 MiB of dead segments are kept, and in a large folder not every start removes the rest.
  constexpr int kStarts = kScrapes / kScrapesPerRestart;
  EXPECT_LT(most_in_folder, kStarts * kSegmentMebibytes / 3);
  steady.ExpectSuccess();
}

}  // namespace
}  // namespace vmpulse::test
