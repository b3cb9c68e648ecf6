// Exit, kill -9, fork and exec, and what becomes of dead segments.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <barrier>
#include <csignal>
#include <filesystem>
#include <thread>
#include <vmpulse/vmpulse.hpp>

#include "support/segments/forked_vm.h"
#include "support/segments/hand_made_segment.h"
#include "writer/identity.h"

namespace vmpulse::test {
namespace {

// Runs `body` in a child of the VM, which leaves by exit().
pid_t Fork(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child != 0) return child;
  body();
  exit(testing::Test::HasFailure() ? 1 : 0);
}

void Reap(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(LibraryExit, TotalsSurviveKill9AndTheExitIsNotClean) {
  const Scratch folder("/dev/shm");
  ForkedVm vm(folder.path(), [] {
    vmpulse_init("vm");
    const Counter counter = DeclareCounter("c_total", "").With();
    std::thread([&] { counter.Add(5); }).join();
    for (int i = 0; i < 1'000'000; ++i) counter.Add();
    Pause();
  });
  vm.AwaitPause();
  vm.Signal(SIGSTOP);
  EXPECT_EQ(ReadFolder(folder).Text("vmpulse_vm_up"), "1");
  EXPECT_EQ(ReadFolder(folder).Text("vmpulse_vm_clean_exit"), "absent");

  vm.Kill();
  const Samples samples = ReadFolder(folder);
  EXPECT_EQ(samples.Text("c_total", {{"pid", std::to_string(vm.pid())}}), "1000005");
  EXPECT_EQ(samples.Text("vmpulse_vm_up"), "0");
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit"), "0");
}

TEST(LibraryExit, AnAbruptExitIsCleanOnlyIfMarked) {
  for (const bool marked : {false, true}) {
    const Samples samples = RunVm([&] {
      vmpulse_init("vm");
      if (marked) vmpulse_mark_clean_exit();
      _exit(0);
    });
    EXPECT_EQ(samples.Number("vmpulse_vm_clean_exit"), marked ? 1 : 0);
  }
}

TEST(LibraryFork, AChildThatKeepsCountingChangesNoTotalOfItsParentAndMakesNoFile) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const Counter counter = DeclareCounter("c_total", "").With();
    const Gauge gauge = DeclareGauge("g", "").With();
    gauge.Set(1);
    counter.Add();
    const pid_t child = Fork([&] {
      EXPECT_EQ(vmpulse_segment_path(), nullptr);
      gauge.Set(2);
      DeclareCounter("childs_total", "").With().Add();
      for (int i = 0; i < 1'000'000; ++i) counter.Add();
    });
    for (int i = 0; i < 1'000'000; ++i) counter.Add();
    Reap(child);
    _exit(0);
  });
  EXPECT_EQ(samples.Text("c_total"), "1000001");
  EXPECT_EQ(samples.Text("g"), "1");
  EXPECT_FALSE(samples.Has("childs_total"));
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit"), "0") << "the child's exit is not the parent's";
}

TEST(LibraryFork, AfterForkStartsCountsFromZeroAndKeepsHandlesAndGauges) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const Counter counter = DeclareCounter("c_total", "").With();
    const Gauge gauge = DeclareGauge("g", "").With();
    const Maximum maximum = DeclareMaximum("m", "").With();
    const auto roles = DeclareInfo("role_info", "", "role");
    counter.Add(100);
    gauge.Set(7);
    maximum.Observe(9);
    const pid_t child = Fork([&] {
      counter.Add(10);
      ASSERT_EQ(vmpulse_after_fork(), 0);
      ASSERT_EQ(vmpulse_after_fork(), 0);
      counter.Add(1);
      gauge.Add(1);
      roles.With("child").Set();
    });
    gauge.Set(50);
    counter.Add(100);
    roles.With("parent").Set();
    EXPECT_EQ(vmpulse_after_fork(), 0);
    Reap(child);
  });
  const auto of = [&](const std::string& role) {
    return Labels{{"pid", samples.Select("role_info", {{"role", role}}).at(0).labels.at("pid")}};
  };
  EXPECT_EQ(samples.Text("c_total", of("parent")), "200");
  EXPECT_EQ(samples.Text("g", of("parent")), "50");
  EXPECT_EQ(samples.Text("c_total", of("child")), "1");
  EXPECT_EQ(samples.Text("g", of("child")), "8");
  EXPECT_EQ(samples.Text("m", of("child")), "absent");
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit", of("child")), "1");
}

TEST(LibraryFork, EveryChildCountsThoughAnotherThreadWasDeclaring) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareCounter("c_total", "", "id");
    const Counter forks = DeclareCounter("forks_total", "").With();
    family.SetLimit(300);
    const std::jthread declarer([&](const std::stop_token& stop) {
      for (int i = 0; !stop.stop_requested(); ++i) {
        family.With(std::to_string(i % 400)).Add();
        DeclareCounter("forks_total", "");
      }
    });
    for (int i = 0; i < 20; ++i) {
      Reap(Fork([&] {
        forks.Add(static_cast<uint64_t>(vmpulse_after_fork() == 0));
        _exit(0);
      }));
    }
  });
  EXPECT_EQ(samples.Sum("forks_total"), 20);
  EXPECT_EQ(samples.Select("vmpulse_vm_up").size(), 21);
}

TEST(LibraryFork, ThreadsThatAChildStartedBeforeAfterForkKeepTheirShards) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const Counter counter = DeclareCounter("c_total", "").With();
    Reap(Fork([&] {
      std::barrier step(2);
      uintptr_t early_shard = 0;
      const std::jthread early([&] {
        counter.Add();
        early_shard = vmpulse_thread_shard_v1;
        step.arrive_and_wait();
        step.arrive_and_wait();
        counter.Add(10);
      });
      step.arrive_and_wait();
      EXPECT_EQ(vmpulse_after_fork(), 0);
      counter.Add(100);
      EXPECT_NE(vmpulse_thread_shard_v1, early_shard);
      step.arrive_and_wait();
    }));
  });
  EXPECT_EQ(samples.Sum("c_total"), 110);
}

TEST(LibraryFork, WorkersForkedBeforeAnyInitStartFromZero) {
  const Samples samples = RunVm([] {
    const Counter counter = DeclareCounter("c_total", "").With();
    counter.Add(100);
    DeclareGauge("g", "").With().Set(7);
    for (int i = 0; i < 3; ++i) {
      Reap(Fork([&] {
        EXPECT_EQ(vmpulse_init("worker"), 0);
        counter.Add();
      }));
    }
  });
  EXPECT_EQ(samples.Sum("c_total"), 3);
  EXPECT_EQ(samples.Sum("g"), 3 * 7);
}

TEST(LibraryFork, ADaemonThatForksBeforeItsFirstUseKeepsWhatItCountsBeforeInit) {
  const Samples samples = RunVm([] {
    Reap(Fork([] {
      DeclareCounter("c_total", "").With().Add(7);
      EXPECT_EQ(vmpulse_init("daemon"), 0);
    }));
  });
  EXPECT_EQ(samples.Text("c_total"), "7");
}

// A VM that loads the library late has fork handlers that run inside the library's.
struct EarlierForkHandlers {
  static inline void (*prepare)() = nullptr;
  static inline void (*child)() = nullptr;
};

[[gnu::section(".preinit_array"), gnu::used]] void (*register_earlier_handlers)() = [] {
  using Handlers = EarlierForkHandlers;
  pthread_atfork(
      [] {
        if (Handlers::prepare != nullptr) Handlers::prepare();
      },
      nullptr,
      [] {
        if (Handlers::child != nullptr) Handlers::child();
      });
};

TEST(LibraryFork, AVmsOwnChildHandlerMayCountAndCallAfterFork) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    static const Counter counter = DeclareCounter("c_total", "").With();
    static const Gauge gauge = DeclareGauge("g", "").With();
    counter.Add(1);
    gauge.Set(8);
    EarlierForkHandlers::child = [] {
      counter.Add(100);
      gauge.Add(8);
      vmpulse_after_fork();
      counter.Add(10);
    };
    Reap(Fork([] {}));
  });
  EXPECT_EQ(samples.Sum("c_total"), 1 + 10);
  EXPECT_EQ(samples.Sum("g"), 8 + 16);
}

TEST(LibraryFork, AVmsOwnPrepareHandlerMayWaitForAThreadThatDeclares) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    EarlierForkHandlers::prepare = [] {
      std::thread([] { DeclareCounter("c_total", "").With().Add(); }).join();
      DeclareCounter("c_total", "").With().Add();
    };
    Reap(Fork([] { EXPECT_EQ(vmpulse_after_fork(), 0); }));
  });
  EXPECT_EQ(samples.Sum("c_total"), 2);
}

TEST(LibraryFork, ALivingChildDoesNotKeepItsDeadParentAlive) {
  const Scratch folder("/dev/shm");
  ForkedVm vm(folder.path(), [] {
    vmpulse_init("vm");
    Reap(Fork(Pause));  // the child ends with its input
  });
  vm.AwaitPause();
  vm.Signal(SIGKILL);
  EXPECT_TRUE(Eventually([&] { return ReadFolder(folder).Text("vmpulse_vm_up") == "0"; }));
}

TEST(LibraryFork, ExecEndsTheVm) {
  const Scratch folder("/dev/shm");
  ForkedVm vm(folder.path(), [] {
    vmpulse_init("vm");
    execlp("sh", "sh", "-c", "echo paused; read line", nullptr);
  });
  vm.AwaitPause();
  EXPECT_EQ(ReadFolder(folder).Text("vmpulse_vm_up"), "0");
}

class Sweep : public testing::Test {
 protected:
  static constexpr size_t kStateOffset = 20;
  static constexpr size_t kEndTimeOffset = 48;

  std::string WriteDead(const std::string& name, int64_t minutes_ago, size_t size = 0) {
    std::string bytes = HandMadeSegment()
                            .Set<uint32_t>(kStateOffset, 1)
                            .Set(kEndTimeOffset, segment::NowNs() - minutes_ago * 60'000'000'000)
                            .bytes();
    bytes.resize(std::max(size, bytes.size()));
    return folder_.Write(name, bytes);
  }

  void StartAVm() {
    ForkedVm(folder_.path(), [] { EXPECT_EQ(vmpulse_init("vm"), 0); }).ExpectSuccess();
  }

  Scratch folder_;
};

TEST_F(Sweep, RemovesOnlySegmentsThatHaveBeenDeadForAnHour) {
  ForkedVm living(folder_.path(), [] {
    vmpulse_init("living");
    vmpulse_mark_clean_exit();
    Pause();
  });
  living.AwaitPause();
  std::vector<std::string> kept = folder_.Files();
  kept.push_back(WriteDead("recent.vmpulse", 59));
  kept.push_back(WriteDead("saved-copy", 600));
  kept.push_back(folder_.Write("foreign.vmpulse", std::string(1000, 'x')));
  const std::string old = WriteDead("old.vmpulse", 61);

  StartAVm();
  EXPECT_THAT(folder_.Files(), testing::IsSupersetOf(kept));
  EXPECT_FALSE(std::filesystem::exists(old));
}

TEST_F(Sweep, AKilledVmIsKeptForAnHourFromWhenItIsFound) {
  const std::string killed = folder_.Write("killed.vmpulse", HandMadeSegment("killed").bytes());
  std::filesystem::last_write_time(
      killed, std::filesystem::file_time_type::clock::now() - std::chrono::days(9));
  StartAVm();
  EXPECT_EQ(ReadFolder(folder_).Text("vmpulse_vm_clean_exit", {{"vm", "killed"}}), "0");
  EXPECT_EQ(Contents(killed).substr(kStateOffset, 4), BytesOf<uint32_t>(2));
}

TEST_F(Sweep, RaisesNoSignalInAVmThatMayWriteNoFile) {
  folder_.Write("killed.vmpulse", HandMadeSegment().bytes());
  ForkedVm(folder_.path(), [] {
    const rlimit nothing{0, 0};
    setrlimit(RLIMIT_FSIZE, &nothing);
    _exit(vmpulse_init("vm") == EFBIG ? 0 : 1);
  }).ExpectSuccess();
}

TEST_F(Sweep, ACrashLoopDoesNotFillTheFolder) {
  std::vector<std::string> files;
  for (int age = 1; age <= 4; ++age) {
    files.push_back(WriteDead(std::to_string(age) + ".vmpulse", age, size_t{6} << 20));
  }
  StartAVm();
  for (size_t i = 0; i < files.size(); ++i)
    EXPECT_EQ(std::filesystem::exists(files[i]), i < 2) << i;
}

}  // namespace
}  // namespace vmpulse::test
