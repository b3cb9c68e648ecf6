// Totals stay exact however threads start, race and exit.
#include <gmock/gmock.h>
#include <pthread.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <latch>
#include <thread>
#include <vmpulse/vmpulse.hpp>

#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

TEST(LibraryThreads, TenThousandShortLivedThreadsCountExactlyAndReuseShards) {
  const Samples samples = RunVm([] {
    ASSERT_EQ(vmpulse_init("vm"), 0);
    const Counter counter = DeclareCounter("work_total", "").With();
    for (int batch = 0; batch < 1000; ++batch) {
      InThreads(10, [&](int) {
        for (int i = 0; i < 100; ++i) counter.Add();
      });
    }
    EXPECT_LE(std::filesystem::file_size(vmpulse_segment_path()), 32 << 10);
  });
  EXPECT_EQ(samples.Text("work_total"), "1000000");
}

TEST(LibraryThreads, ParallelUpdatesOfEveryTypeAreExact) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    std::latch start(4);
    InThreads(4, [&](int thread) {
      start.arrive_and_wait();
      const Counter counter = DeclareCounter("c_total", "").With();
      const FractionalCounter fractional = DeclareFractionalCounter("f_total", "").With();
      const Gauge gauge = DeclareGauge("g", "").With();
      const Maximum maximum = DeclareMaximum("m", "").With();
      const Histogram histogram = DeclareHistogram("h", "", {1}).With();
      for (int i = 0; i < 250'000; ++i) {
        counter.Add();
        fractional.Add(0.5);
        gauge.Add(1);
        maximum.Observe(i * 4 + thread);
        histogram.Observe(i % 2 * 2);
      }
    });
  });
  EXPECT_EQ(samples.Text("c_total"), "1000000");
  EXPECT_EQ(samples.Text("f_total"), "500000");
  EXPECT_EQ(samples.Text("g"), "1000000");
  EXPECT_EQ(samples.Text("m"), "999999");
  EXPECT_EQ(samples.Text("h_bucket", {{"le", "1.0"}}), "500000");
  EXPECT_EQ(samples.Text("h_sum"), "1000000");
}

TEST(LibraryThreads, ThreadsThatRaceToCreateASeriesGetTheSameOne) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareCounter("c_total", "", "id");
    family.SetLimit(2000);
    std::latch start(4);
    InThreads(4, [&](int) {
      start.arrive_and_wait();
      for (int i = 0; i < 3000; ++i) family.With(std::to_string(i)).Add();
    });
  });
  ASSERT_EQ(samples.Select("c_total").size(), 2001);
  for (const Sample& sample : samples.Select("c_total")) {
    EXPECT_EQ(sample.value, sample.labels.at("id") == "__overflow__" ? "4000" : "4");
  }
}

TEST(LibraryThreads, ThreadsWithoutRoomForAShardShareOneAndSaySo) {
  const Samples samples = RunVm([] {
    setenv("VMPULSE_MAX_BYTES", "64K", 1);
    vmpulse_init("vm");
    const Counter counter = DeclareCounter("c_total", "").With();
    const FractionalCounter fractional = DeclareFractionalCounter("f_total", "").With();
    std::latch all_counted(100);
    InThreads(100, [&](int) {
      for (int i = 0; i < 10'000; ++i) {
        counter.Add();
        fractional.Add(0.25);
      }
      all_counted.arrive_and_wait();
    });
  });
  EXPECT_EQ(samples.Text("c_total"), "1000000");
  EXPECT_EQ(samples.Text("f_total"), "250000");
  EXPECT_THAT(samples.Number("vmpulse_library_shard_shortages_total"),
              testing::AllOf(testing::Ge(100 - 32), testing::Lt(100)));
}

TEST(LibraryThreads, CountsMadeWhileAThreadIsExitingAreKept) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    static const Counter counter = DeclareCounter("c_total", "").With();
    pthread_key_t later_key = 0;
    pthread_key_create(&later_key, [](void*) { counter.Add(); });
    InThreads(50, [&](int) {
      counter.Add();
      pthread_setspecific(later_key, &later_key);
    });
  });
  EXPECT_EQ(samples.Text("c_total"), "100");
}

// A collector suspends threads with a signal, wherever they are, and then counts.
TEST(LibraryThreads, AFirstAddNeverWaitsForASuspendedThread) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const Counter counter = DeclareCounter("c_total", "").With();
    static std::atomic<bool> suspended;
    std::signal(SIGUSR1, [](int) {
      for (suspended = true; suspended;) sched_yield();
    });
    // While it starts, a thread holds a sanitizer's locks, which the next thread would wait for.
    std::latch started(1);
    std::jthread declarer([&started](const std::stop_token& stop) {
      started.count_down();
      while (!stop.stop_requested()) DeclareCounter("c_total", "");
    });
    started.wait();
    for (int i = 0; i < 100; ++i) {
      pthread_kill(declarer.native_handle(), SIGUSR1);
      while (!suspended) sched_yield();
      InThreads(1, [&](int) { counter.Add(); });
      suspended = false;
    }
  });
  EXPECT_EQ(samples.Text("c_total"), "100");
}

TEST(LibraryThreads, NoTotalDecreasesWhileThreadsAndSeriesComeAndGo) {
  const Scratch folder("/dev/shm");
  ForkedVm vm(folder.path(), [] {
    vmpulse_init("vm");
    const auto family = DeclareHistogram("h", "", {1}, "id");
    const std::jthread churn([&](const std::stop_token& stop) {
      for (int round = 0; !stop.stop_requested(); ++round) {
        InThreads(3, [&](int) {
          const Histogram histogram = family.With(std::to_string(round / 4 % 100));
          for (int i = 0; i < 1000; ++i) histogram.Observe(0.1);
        });
      }
    });
    Pause();
  });
  vm.AwaitPause();

  std::map<std::pair<std::string, Labels>, double> highest;
  int readings = 0;
  EXPECT_TRUE(Eventually([&] {
    const Samples samples = ReadFolder(folder);
    for (const Sample& sample : samples.all()) {
      if (!sample.name.starts_with("h_")) continue;
      const double value = std::stod(sample.value);
      EXPECT_GE(value, std::exchange(highest[{sample.name, sample.labels}], value));
    }
    return ++readings >= 30 && samples.Has("h_count") && samples.Select("h_count").size() == 100;
  }));
  vm.ExpectSuccess();
}

}  // namespace
}  // namespace vmpulse::test
