// Threads and their CPU time: by pool, by the method that started them, and by what they run.
#include "agent/integration/cpu.h"

namespace vmpulse::test {
namespace {

using ThreadPools = AgentTest;

TEST_P(ThreadPools, HaveAllThreadsAndCpuTimeUnderFullNames) {
  const std::string early = "a-rather-long-name-*-exec-*";
  double cpu_before = 0;
  ObservedJvm& jvm = Start({.options = "app=work", .prepare = [&](Jvm& bare) {
                              bare.Do("Cpu.burnAndStay 100");
                              if (is_attached()) cpu_before = bare.CpuSeconds();
                            }});
  const Samples first = jvm.ReadAfterPoll();
  const double cpu_until_first = is_attached() ? jvm.CpuSeconds() : 0;
  EXPECT_EQ(first.Number(kPoolThreads, Pool(early)), 1) << ShowThreads(jvm);
  EXPECT_EQ(first.Number(kPoolThreads, Pool("Reference Handler")), 1);
  if (is_attached()) {
    EXPECT_LT(first.Sum(kPoolCpu, Pool(early)), 0.05);
  } else {
    EXPECT_GE(first.Sum(kPoolCpu, Pool(early)), 0.09);
  }
  // These set their own names, which a first poll may be too early for.
  EXPECT_TRUE(Shows(jvm, [](const Samples& samples) {
    return samples.Sum(kPoolThreads, Pool("C2 CompilerThread*")) >= 1 &&
           samples.Sum(kPoolThreads, Pool("VM Thread")) == 1;
  })) << ShowThreads(jvm);

  // A thread that ends just as a poll looks at it leaves its time to `unspecified`.
  const double seconds = Figures(jvm.Do("Cpu.comeAndGo 20 10")).at("seconds");
  const double counted = jvm.ReadAfterPoll().Sum(kPoolCpu, Pool("job-*"));
  EXPECT_GT(counted, 0.5 * seconds);
  EXPECT_LT(counted, 1.5 * seconds + 0.1);

  // The kernel adds the time of a running thread to the process's only at a tick.
  const double least = jvm.CpuSeconds() - cpu_until_first - 0.04;
  const double sum = jvm.ReadAfterPoll().Sum(kPoolCpu);
  EXPECT_GE(sum, least);
  EXPECT_LE(sum, jvm.CpuSeconds() - cpu_before + 0.06);
  // The JVM's own count leaves out the agent's thread.
  EXPECT_TRUE(Shows(jvm, [](const Samples& samples) {
    return samples.Sum(kPoolThreads) == samples.Number("vmpulse_process_threads") &&
           samples.Sum(kSiteThreads) == samples.Number("jvm_threads_current") + 1;
  })) << ShowThreads(jvm);

  // A start for which the budget has no room has no site.
  const Labels site = At("library.Workers.launch", "work.Cpu.leak");
  int leaked = 0;
  ASSERT_TRUE(Eventually([&] {
    jvm.Do("Cpu.leak numbers 5");
    leaked += 5;
    return jvm.ReadAfterPoll().Sum(kSiteThreads, site) >= 5;
  })) << ShowThreads(jvm);
  EXPECT_LE(jvm.Read().Number(kSiteThreads, site), leaked);
  EXPECT_TRUE(Becomes(jvm, kPoolThreads, Pool("leaked-*"), leaked));
  jvm.Do("Cpu.endLeaked");
  EXPECT_TRUE(Becomes(jvm, kPoolThreads, Pool("leaked-*"), 0));
  EXPECT_TRUE(Becomes(jvm, kSiteThreads, site, 0));
}

FOR_SETUPS(ThreadPools);

using ThreadLeaks = AgentTest;

TEST_P(ThreadLeaks, GetASeriesWhateverTheirNamesAndFollowARename) {
  ObservedJvm& jvm = Start({.options = "max_series=64,interval=20ms"});
  jvm.Do("Cpu.leak letters 100");
  EXPECT_TRUE(Reaches(jvm, kPoolThreads, Pool("session-*"), 68)) << ShowThreads(jvm);
  jvm.Do("Cpu.renameLeaked retired-7");
  EXPECT_TRUE(Becomes(jvm, kPoolThreads, Pool("retired-*"), 100)) << ShowThreads(jvm);

  ASSERT_EQ(jvm.Attach("thread_pools=off,busy_threads=off,thread_sites=off").status, 0);
  const Samples off = jvm.ReadAfterPoll();
  EXPECT_FALSE(off.Has(kPoolThreads));
  EXPECT_FALSE(off.Has(kSiteThreads));
  jvm.Do("Cpu.comeAndGo 1 5");
  ASSERT_EQ(jvm.Attach("thread_pools").status, 0);
  EXPECT_TRUE(Becomes(jvm, kPoolThreads, Pool("retired-*"), 100)) << ShowThreads(jvm);
  EXPECT_FALSE(jvm.Read().Has(kPoolCpu, Pool("job-*")));
}

FOR_SETUPS(ThreadLeaks, {17}, {false});

using BusyThreads = AgentTest;

TEST_P(BusyThreads, HaveTheirMethodNamedAndStopNoJvmUnasked) {
  ObservedJvm& jvm = Start({.options = "app=work,probes=none,callers,thread_pools,busy_threads"});
  jvm.Do("Cpu.spin platform");
  ASSERT_TRUE(Reaches(jvm, kBusy, Spinner(), 0.05)) << ShowThreads(jvm);
  jvm.Do("Cpu.stopSpinning");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_LE(samples.Sum(kBusy, Pool("spinner-*")), jvm.CpuSeconds());
  EXPECT_FALSE(samples.Has(kBusy, Pool("light-*")));

  ASSERT_EQ(jvm.Attach("probes=default").status, 0);
  EXPECT_EQ(jvm.Read().Number(kEnabled, Probe("busy_threads")), jdk() >= 17);
}

FOR_SETUPS(BusyThreads, {8, 17}, {false});

using BusyCarriers = AgentTest;

TEST_P(BusyCarriers, HaveTheMethodOfTheirVirtualThreadNamedWithoutASafepoint) {
  const Scratch logs;
  ObservedJvm& jvm = Start({.options = "app=work,thread_pools=off",
                            .flags = {"-Xlog:safepoint:file=" + logs / "safepoints"}});
  jvm.Do("Cpu.spin virtual");
  ASSERT_TRUE(Reaches(jvm, kBusy, Spinner("ForkJoinPool-*-worker-*"), 0.05)) << ShowThreads(jvm);
  jvm.Do("Cpu.stopSpinning");
  EXPECT_THAT(Contents(logs / "safepoints"), Not(testing::ContainsRegex("StackTrace|ThreadDump")));
}

FOR_SETUPS(BusyCarriers, {21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
