// Thread churn, class unloading and every probe, under -Xcheck:jni.
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "agent/integration/fixture.h"
#include "format/agent_limitations.h"

namespace vmpulse::test {
namespace {

using Stress = AgentTest;

void StartLoad(Jvm& jvm) {
  LoadNatives(jvm);
  jvm.Do("Stress.start");
}

Launch Loaded() {
  const std::string exact = Stress::GetParam().is_attached ? "" : ",exceptions=exact";
  return {"interval=10ms,deadlock_interval=10ms,jni_locals,allocation_sample=16k" + exact,
          {"-Xcheck:jni", "-Xmx128m"},
          StartLoad};
}

bool IsLeftOutByLimitation(const Samples& samples, const std::string& name) {
  return std::ranges::any_of(jvm::kLimitations, [&](const jvm::Limitation& limitation) {
    return samples.Has("vmpulse_agent_limitation", {{"name", limitation.name}}) &&
           std::ranges::any_of(limitation.absent_families, [&name](const auto* family) {
             return name.starts_with(family->name);
           });
  });
}

TEST_P(Stress, ProbesAreSwitchedUnderLoadAndNoCounterFalls) {
  ObservedJvm& jvm = Start(Loaded());
  Samples last = jvm.Read();
  for (size_t i = 0; i < 16; ++i) {
    jvm.Do("Stress.await 20");
    constexpr std::array kOptions = {"probes=none", "probes=default,jni_locals", "probes=none",
                                     "probes=default,jni_locals,virtual_threads=exact"};
    ASSERT_EQ(jvm.Attach(kOptions.at(i % kOptions.size())).status, 0);
    const Samples samples = jvm.Read();
    for (const Sample& sample : last.all()) {
      if (!sample.name.ends_with("_total") && !sample.name.ends_with("_count")) continue;
      if (IsLeftOutByLimitation(samples, sample.name)) continue;
      EXPECT_GE(samples.Number(sample.name, sample.labels), std::stod(sample.value)) << sample.name;
    }
    for (const Sample& live :
         samples.Select("vmpulse_jni_live_handles", {{"library", "libmaker.so"}})) {
      EXPECT_THAT(std::stod(live.value), testing::AllOf(testing::Ge(0), testing::Le(4)));
    }
    last = samples;
  }
  const Samples samples = jvm.ReadAfterPoll();
  for (const char* name : {"jvm_classes_unloaded_total", "vmpulse_monitor_contended_enters_total",
                           "vmpulse_lock_parks_total", "vmpulse_jni_handle_deletions_total"}) {
    EXPECT_GT(samples.Sum(name), 0) << name;
  }
}

// Each of the ten setups ends ten JVMs, or as many as VMPULSE_EXITS says.
TEST_P(Stress, TheJvmExitsUnderLoad) {
  const char* asked = std::getenv("VMPULSE_EXITS");
  for (int i = 0; i < (asked != nullptr ? std::stoi(asked) : 10); ++i) {
    ObservedJvm jvm(GetParam(), Loaded());
    jvm.Do("Stress.await 3");
    if (i % 4 == 1) jvm.Send("Stress.exit exit");
    if (i % 4 == 2) jvm.Send("Stress.exit halt");
    if (i % 4 == 3) {
      jvm.Signal(SIGTERM);
      ASSERT_TRUE(Eventually([&] { return jvm.Read().Text("vmpulse_vm_up") == "0"; }));
    }
    ASSERT_EQ(jvm.Wait(), i % 4 == 3 ? 128 + SIGTERM : 0) << jvm.Output() << jvm.Errors();
    ASSERT_THAT(jvm.Output(), testing::MatchesRegex("ready\n(done\n)*"));
    ASSERT_EQ(jvm.Errors(), "");
    ASSERT_EQ(jvm.Read().Text("vmpulse_vm_clean_exit"), "1");
  }
}

FOR_SETUPS(Stress);

}  // namespace
}  // namespace vmpulse::test
