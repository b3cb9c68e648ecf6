// Every release opens the segments of format version 1 whole. Never rewrite these files or values.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "format/layout.h"
#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

using segment::RecordKind;

// A later release may add series of its own, and keeps those that the file holds as they are.
void ExpectDump(const std::string& fixture, const Labels& vm, const std::string& expected) {
  const Result result = Execute(Vmpulse({"dump", Fixture(fixture)}));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.errors, "");
  const Samples samples(result.output);
  std::set<std::tuple<std::string, Labels, std::string>> unmet;
  std::istringstream lines(expected);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) {
      EXPECT_THAT(result.output, testing::HasSubstr(line + "\n"));
    } else if (!line.empty()) {
      Sample sample = ParseSample(line);
      sample.labels.insert(vm.begin(), vm.end());
      unmet.emplace(sample.name, sample.labels, sample.value);
    }
  }
  for (const auto& [name, labels, value] : samples.all()) {
    EXPECT_TRUE(unmet.erase({name, labels, value}) == 1 || name.starts_with("vmpulse_vm_"))
        << name << " " << value;
  }
  EXPECT_THAT(unmet, testing::IsEmpty());
}

TEST(Version1, EveryTypeOfFamilyHasItsValues) {
  ExpectDump("segment-v1.vmpulse", {{"vm", "fixture"}, {"pid", "7295"}}, R"(
# TYPE fixture_build_info gauge
fixture_build_info{tier="jit"} 1
# TYPE fixture_busy_seconds_total counter
fixture_busy_seconds_total 1.75
# TYPE fixture_calls_total counter
fixture_calls_total{kind="static"} 13
fixture_calls_total{kind="static",method="Main.run"} 9007199254740993
fixture_calls_total{kind="virtual",method="__overflow__"} 4
fixture_calls_total{kind="virtual",method="café \"x\"\\\n\\xff"} 2
# TYPE fixture_deepest_frames gauge
fixture_deepest_frames 17
# TYPE fixture_level gauge
fixture_level{case="negative"} -2.5
fixture_level{case="zero"} 0
# TYPE fixture_pause_seconds summary
fixture_pause_seconds_count 3
fixture_pause_seconds_sum 0.125
# TYPE fixture_size_bytes histogram
fixture_size_bytes_bucket{le="0.5"} 1
fixture_size_bytes_bucket{le="16.0"} 2
fixture_size_bytes_bucket{le="1e+06"} 3
fixture_size_bytes_bucket{le="+Inf"} 4
fixture_size_bytes_count 4
fixture_size_bytes_sum 2000033.25
vmpulse_library_ignored_amounts_total 0
# HELP vmpulse_library_overflows_total Look-ups that were given the overflow series.
vmpulse_library_overflows_total{family="fixture_calls_total",reason="series_limit"} 1
vmpulse_library_refusals_total{reason="bad_name"} 1
vmpulse_library_shard_shortages_total 0
vmpulse_monitor_enters_total{path="fast"} 5
vmpulse_vm_clean_exit 1
vmpulse_vm_start_time_seconds 1798205286.756
vmpulse_vm_up 0
)");
}

// The guide's interpreter wrote it, counting down from 1,000.
TEST(Version1, EveryViewOfATableHasItsValues) {
  ExpectDump("segment-v1-tables.vmpulse", {{"vm", "countdown"}, {"pid", "24971"}}, R"(
vmpulse_library_ignored_amounts_total 0
vmpulse_library_shard_shortages_total 0
vmpulse_local_variable_accesses_total{depth="0",op="load",slot="1"} 1000
vmpulse_local_variable_accesses_total{depth="0",op="store",slot="1"} 1000
vmpulse_opcode_executions_total{opcode="decrement"} 1000
vmpulse_opcode_executions_total{opcode="halt"} 1
vmpulse_opcode_executions_total{opcode="load"} 1000
vmpulse_opcode_executions_total{opcode="loop"} 1000
vmpulse_opcode_executions_total{opcode="store"} 1000
vmpulse_opcode_pairs_total{first="decrement",second="store"} 1000
vmpulse_opcode_pairs_total{first="load",second="decrement"} 1000
vmpulse_opcode_pairs_total{first="loop",second="halt"} 1
vmpulse_opcode_pairs_total{first="loop",second="load"} 999
vmpulse_opcode_pairs_total{first="store",second="loop"} 1000
vmpulse_vm_clean_exit 1
vmpulse_vm_start_time_seconds 1798268686.807
vmpulse_vm_up 0
)");
}

// Its generation lies after a hole, and the pointer selects the second array of values.
TEST(Version1, EveryKindOfReadingHasItsValues) {
  ExpectDump("segment-v1-readings.vmpulse", {{"vm", "broker"}, {"pid", "4242"}}, R"(
# HELP broker_bytes_in_total Bytes from producers.
# TYPE broker_bytes_in_total counter
broker_bytes_in_total 1.5
broker_bytes_in_total{topic="café \"x\""} 9007199254740992
# TYPE broker_lag gauge
broker_lag{partition="0",topic="orders"} -2.5
broker_lag{partition="2",topic="orders"} 0
# TYPE broker_time_ms untyped
broker_time_ms{client="",quantile="0.50"} NaN
broker_time_ms{le="+Inf"} +Inf
vmpulse_vm_start_time_seconds 1798700000
vmpulse_vm_up 0
)");
}

// A new kind fails to compile here, and then needs a new fixture.
bool IsKnown(RecordKind kind) {
  switch (kind) {
    case RecordKind::kPadding:
    case RecordKind::kFamily:
    case RecordKind::kSeries:
    case RecordKind::kCells:
    case RecordKind::kTable:
    case RecordKind::kTableCopy:
    case RecordKind::kReadings:
      return true;
  }
  return false;
}

template <typename T>
T At(const std::string& bytes, size_t offset) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

TEST(Version1, TheFixturesHoldEveryKindOfRecordAndEveryTypeOfFamily) {
  std::set<RecordKind> kinds;
  std::set<segment::Type> types;
  for (const char* name :
       {"segment-v1.vmpulse", "segment-v1-tables.vmpulse", "segment-v1-readings.vmpulse"}) {
    const std::string bytes = Contents(Fixture(name));
    const auto header = At<segment::Header>(bytes, 0);
    EXPECT_EQ(header.version, 1);
    for (size_t offset = header.header_size; offset < header.used;) {
      const auto record = At<segment::FamilyRecord>(bytes, offset);
      ASSERT_GT(record.header.size, 0);
      kinds.insert(record.header.kind);
      if (record.header.kind == RecordKind::kFamily) types.insert(record.type);
      offset += record.header.size;
    }
  }
  for (uint16_t number = 0; number < 256; ++number) {
    EXPECT_EQ(kinds.contains(RecordKind{number}), IsKnown(RecordKind{number})) << number;
    EXPECT_EQ(types.contains(segment::Type{number}), IsKnown(segment::Type{number})) << number;
  }
}

}  // namespace
}  // namespace vmpulse::test
