// The C programs of the guide, and one that uses the whole catalog, export the right counts.
#include <gmock/gmock.h>

#include "format/catalog.h"
#include "support/expectations.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

struct ProgramRun {
  std::string output;
  std::string metrics;
};

ProgramRun RunProgram(const std::string& name, const std::string& enable = "") {
  const Scratch folder;
  const Result result = Execute({"env", "VMPULSE_DIR=" + folder.path(), "VMPULSE_ENABLE=" + enable,
                                 BuildPath("bin/" + name)});
  EXPECT_EQ(result.status, 0) << result.errors;
  return {result.output, RenderFiles(folder.Files())};
}

TEST(Catalog, EveryFamilyWorksFromCAndAllAreValidTogether) {
  const std::string text = RunProgram("whole_catalog").metrics;
  ExpectPromtoolAccepts(text);
  const Samples samples(text);
  for (const auto& [area, family] : catalog::kLines) {
    if (family == nullptr) continue;
    const std::string suffix = family->type == VMPULSE_HISTOGRAM ? "_sum" : "";
    EXPECT_EQ(samples.Text(family->name + suffix), "1") << family->name;
  }
  EXPECT_EQ(samples.Sum("vmpulse_library_refusals_total"), 0);
}

TEST(Guide, TheInterpreterCountsItsThousandIterations) {
  const ProgramRun run = RunProgram("guide_interpreter");
  const Samples samples(run.metrics);
  EXPECT_EQ(run.output, "0\n");
  EXPECT_EQ(samples.Sum("vmpulse_opcode_executions_total"), 4 * 1000 + 1);
  EXPECT_EQ(samples.Text("vmpulse_opcode_pairs_total", {{"first", "loop"}, {"second", "load"}}),
            "999");
  EXPECT_EQ(samples.Text("vmpulse_local_variable_accesses_total", {{"op", "store"}, {"slot", "1"}}),
            "1000");
}

TEST(Guide, TheLeanInterpreterCountsOnlyWhenAwake) {
  const Samples samples(RunProgram("guide_lean", "1").metrics);
  EXPECT_EQ(samples.Sum("vmpulse_opcode_executions_total"), 2 * 1000 + 1);
  EXPECT_EQ(samples.Sum("vmpulse_opcode_pairs_total"), 2 * 1000);
  EXPECT_EQ(samples.Sum("vmpulse_opcode_adjacent_pairs_total"), 1000 + 1);
  const ProgramRun dormant = RunProgram("guide_lean");
  EXPECT_EQ(dormant.output, "0\n");
  EXPECT_EQ(Samples(dormant.metrics).Text("vmpulse_vm_up"), "absent");
}

TEST(Guide, TheIncrementalCollectorFreesHalfOfItsHeapInEightSteps) {
  const Samples samples(RunProgram("guide_incremental").metrics);
  EXPECT_EQ(samples.Text("vmpulse_gc_pauses_total"), "8");
  EXPECT_EQ(samples.Text("vmpulse_gc_collections_total"), "1");
  for (const char* name :
       {"vmpulse_gc_freed_bytes_total", "vmpulse_heap_used_bytes", "vmpulse_gc_surviving_bytes"}) {
    EXPECT_EQ(samples.Text(name), "4096") << name;
  }
}

TEST(Guide, TheEventsAreCountedAndReadBack) {
  const ProgramRun run = RunProgram("guide_events");
  EXPECT_EQ(run.output, "1 not inlined\n");
  EXPECT_EQ(Samples(run.metrics).Sum("vmpulse_events_total"), 1001.25);
}

TEST(Guide, TheCollectorFindsEightOfItsSixtyFourObjects) {
  const Samples samples(RunProgram("guide_collector").metrics);
  EXPECT_EQ(samples.Text("vmpulse_gc_marked_objects_total"), "8");
  EXPECT_EQ(samples.Text("vmpulse_gc_survival_ratio"), "0.125");
}

}  // namespace
}  // namespace vmpulse::test
