#include "fuzz/seeds.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "common/files.h"
#include "fuzz/pieces.h"
#include "support/segments/hand_made_readings.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

using Segment = HandMadeSegment;

Seeds FilesIn(const std::string& folder, const std::string& extension) {
  Seeds files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != extension) continue;
    files[entry.path().stem()] = ReadFile(entry.path(), SIZE_MAX).value();
  }
  return files;
}

uint64_t Bits(double number) { return std::bit_cast<uint64_t>(number); }

// Each kind of record, and each family that a report treats in a way of its own.
std::map<std::string, Segment> SmallSegments() {
  std::map<std::string, Segment> made;
  made["counters"]
      .Cells(0, {1, 2, Bits(0.5)})
      .Family(Segment::kCounter, "a_total", {"k", "j"})
      .Series(0, 0, {"x", "\"\xff\n"})
      .Series(0, 1, {"__overflow__", ""})
      .Family(Segment::kFractional, "b_total")
      .Series(1, 2);
  made["levels"]
      .Cells(0, {Bits(-2), Bits(3), Bits(1)})
      .Family(Segment::kGauge, "a", {"k"})
      .Series(0, 0, {"10"})
      .Series(0, 1, {"9"})
      .Family(Segment::kMaximum, "b")
      .Series(1, 1)
      .Family(Segment::kInfo, "c_info", {"k"}, {}, "\"\\\n")
      .Series(2, 2, {"x"});
  made["distributions"]
      .Cells(0, {Bits(7), 1, 0, 2})
      .Family(Segment::kHistogram, "a", {"k"}, {1, 2})
      .Series(0, 0, {"x"})
      .Family(Segment::kSummary, "b")
      .Series(1, 0);
  made["rivals"]
      .Cells(0, {Bits(1), 1, 1})
      .Family(Segment::kHistogram, "a", {}, {1})
      .Family(Segment::kHistogram, "a", {}, {2})
      .Family(Segment::kGauge, "a_sum")
      .Series(0, 0)
      .Series(1, 0)
      .Series(2, 0);
  made["opcodes"]
      .Family(Segment::kCounter, "vmpulse_opcode_executions_total", {"opcode"})
      .Family(Segment::kCounter, "vmpulse_opcode_pairs_total", {"first", "second"})
      .Table(6, {{0, 0, {{"x", "y"}}}, {1, 2, {{"x", "y"}, {"x", "y"}}}})
      .Copy(0, {1, 0, 0, 20, 0, 0})
      .Copy(0, {0, 0, 0, 300, 4000, 0});
  made["methods"]
      .Family(Segment::kCounter, "vmpulse_method_events_total", {"method", "point"})
      .Table(6, {{0, 0, {{"m", "__overflow__"}, {"entry", "backedge", "exit"}}}})
      .Copy(0, {1, 2, 3, 4, 5, 6});
  made["averages"]
      .Cells(0, {64, 2})
      .Family(Segment::kCounter, "vmpulse_estimated_allocated_bytes_total", {"class"})
      .Family(Segment::kCounter, "vmpulse_estimated_allocated_objects_total", {"class"})
      .Series(0, 0, {"A"})
      .Series(0, 0, {"B"})
      .Series(1, 1, {"A"})
      .Series(1, 1, {"B"});
  made["events"]
      .Family(Segment::kCounter, "vmpulse_events_total", {"group", "event"})
      .Table(4, {{0, 0, {{"g", "h"}, {"e", "f"}}}})
      .Copy(0, {1, 2, 3, 4});
  made["run"]
      .Cells(0, {Bits(2)})
      .Family(Segment::kGauge, "vmpulse_run_vms")
      .Family(Segment::kInfo, "vmpulse_run_note_info", {"note"})
      .Family(Segment::kInfo, "vmpulse_run_unpaired_info", {"family"})
      .Series(0, 0)
      .Series(1, 0, {"x"})
      .Series(2, 0, {"vmpulse_opcode_pairs_total"});
  return made;
}

// Each kind of reading, with names that are close to those of SmallSegments and to each other's.
Seeds ReadingsSeeds() {
  using Made = HandMadeGeneration;
  const auto generation = [](uint64_t id, uint32_t flags) {
    Made made(id, flags);
    made.Family(Made::kGauge, "a", "").Series(NAN, {{"le", "1"}}).Series({}, {{"k", "\"\xff\n"}});
    made.Family(Made::kUntyped, "a_sum").Series(-HUGE_VAL, {{"j", ""}, {"k", "x"}});
    made.Series(1, {{"k", "x"}}).Family(Made::kCounter, "a_total").Series(NAN);
    return made.Family(Made::kCounter, "b_total").Series(NAN).Series(-1, {{"quantile", "0.5"}});
  };
  const std::string alone = generation(1, 0).Segment();
  const std::map<std::string, Segment> others = SmallSegments();
  return {{"readings", alone},
          {"readings-again", alone + Patched(alone, Made::kPointer + 4, uint32_t{1})},
          {"readings-replaced", alone + generation(2, 1).Series(2, {{"k", "y"}}).Segment()},
          {"readings-and-counters", generation(1, 1).Segment(others.at("counters"))},
          {"readings-and-levels", generation(1, 0).Segment(others.at("levels"))},
          {"readings-and-distributions", generation(1, 0).Segment(others.at("distributions"))}};
}

Seeds SegmentSeeds(const std::string& fixtures) {
  Seeds seeds = FilesIn(fixtures, ".vmpulse");
  seeds.merge(ReadingsSeeds());
  for (auto& [name, segment] : SmallSegments()) {
    const std::string first = segment.bytes();
    seeds[name] = first;
    seeds[name + "-grown"] = first + segment.Cells(1, {5}).bytes();
    seeds[name + "-rerun"] = first + segment.Set<uint64_t>(32, 8).Set<uint32_t>(80, 8).bytes();
  }
  return seeds;
}

// The entries whose names match, and those that all the others depend on.
std::string Excerpt(const std::string& perfdata, const std::string& names) {
  const RE2 pattern(names + "|createVmBeginTime|hrt|policy.name|vm.specification.version");
  std::vector<std::string> pieces;
  for (const std::string& piece : kPerfDataFile.Split(perfdata)) {
    if (pieces.empty() || RE2::PartialMatch(&piece.at(NumberAt<uint32_t>(piece, 4)), pattern)) {
      pieces.push_back(piece);
    }
  }
  return kPerfDataFile.Join(pieces);
}

Seeds PerfDataSeeds(const std::string& fixtures) {
  const std::map<std::string, std::string> parts = {
      {"runtime", "_sync_..flations|java.cls|cpu_time|javaCommand|class.path|java.vm.name"},
      {"collections", "collector|lastCause"},
      {"survivors", "collector.[01].(inv|last)|tlab|bytes.0[12]|0.space.0.cap|urvi|promoted$"},
      {"heap", "space.*(name|used|[.x].apacity)|0.maxCap|collector.1.name|vmArgs"}};
  Seeds seeds;
  for (const auto& [jvm, bytes] : FilesIn(fixtures, ".perfdata")) {
    seeds[jvm] = bytes;
    for (const auto& [part, names] : parts) {
      seeds[fmt::format("{}-{}", jvm, part)] = Excerpt(bytes, names);
    }
  }
  seeds["twice"] = seeds.at("jdk17-g1-collections") + seeds.at("jdk17-g1-collections");
  seeds["taken-over"] = seeds.at("jdk17-g1-collections") + seeds.at("jdk25-zgc-collections");
  return seeds;
}

Seeds OptionsSeeds() {
  return {{"probes", "probes=none,gc,jni = OFF,exceptions=exact,probes=default"},
          {"amounts", "interval=10ms,deadlock_interval=24h,allocation_sample=2 MiB"},
          {"limits", "max_series=1000,max_methods=10000"},
          {"bytecode", "bytecode=com.acme.*:org/h2,org.other,bytecode=off,bytecode"},
          {"paths", "dir=/a b=c,reply=,token=secret"}};
}

Seeds RulesSeeds() {
  return {{"rules", R"(lowercaseOutputName: yes
rules:
- &a
  pattern: 'shop<type=(\w+)><>(?<n>.+): (\d+)'
  name: shop_$1_${n}
  labels: {"$1": $3}
  type: GAUGE
- {<<: *a, value: 0x10, valueFactor: 1e-3, cache: on, help: "\u00e9"}
)"},
          {"beans", R"(whitelistObjectNames: ["shop:type=Till,*", 'a:b="c\*"']
excludeObjectNameAttributes: {"a:b=c": [D]}
excludeJvmMetrics: true
startDelaySeconds: 1:30
httpServer:
)"},
          {"customizers", R"(metricCustomizers:
  - mbeanFilter: {domain: shop, properties: {type: Till}}
    attributesAsLabels: [Owner]
    extraMetrics: [{name: up, value: 1.5, description: Up}]
)"},
          {"pattern", R"(^(?i:a)\Q.\E[^]a-c[d]\w]{1,2}+(?:, ((?!b)\S*))?(?<=>)\b(c|\x3a).*)"},
          {"name", R"(a*:b=c,d="e\"",*)"}};
}

}  // namespace

Seeds SeedsOf(const std::string& target, const std::string& tests) {
  Seeds seeds = FilesIn(tests + "/fuzz/findings", "." + target);
  if (target == "options") seeds.merge(OptionsSeeds());
  if (target == "perfdata") seeds.merge(PerfDataSeeds(tests + "/fixtures"));
  if (target == "rules") seeds.merge(RulesSeeds());
  if (target == "segment") seeds.merge(SegmentSeeds(tests + "/fixtures"));
  return seeds;
}

}  // namespace vmpulse::test
