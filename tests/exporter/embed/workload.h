#ifndef VMPULSE_TESTS_EXPORTER_EMBED_WORKLOAD_H_
#define VMPULSE_TESTS_EXPORTER_EMBED_WORKLOAD_H_

#include <vmpulse/tables.h>

#include <array>
#include <thread>
#include <vmpulse/vmpulse.hpp>

namespace vmpulse::test {

// Every type of family, a table, another thread's cells, and text that needs escaping.
static inline void CountEverything() {
  const auto calls = DeclareCounter("calls_total", "Calls, \"a\\b\"\nand \xff.", "kind", "site");
  calls.With("static", "").Add(3);
  std::thread([&] { calls.With("static", "").Add(4); }).join();
  calls.With("a\"b\\n\nc\xff=\",", "x").Add(5);
  DeclareFractionalCounter("work_seconds_total", "Work.").With().Add(0.25);
  DeclareGauge("depth", "Depth.").With().Set(-1.5);
  DeclareGauge("unset", "Never set.").With().Clear();
  DeclareMaximum("deepest", "Deepest.").With().Observe(9);
  DeclareInfo("build_info", "Build.", "version").With("1.2").Set();
  DeclareSummary("load_seconds", "Loads.").With().Add(2, 0.5);
  const Histogram pauses = DeclareHistogram("pause_seconds", "Pauses.", {0.5, 2.5}).With();
  for (const double pause : {0.25, 1.0, 2.0, 8.0}) pauses.Observe(pause);

  const std::array mnemonics = {"load", "add"};
  vmpulse_opcode_cursor cursor =
      vmpulse_opcode_cursor_get(vmpulse_opcode_pair_table(mnemonics.data(), mnemonics.size()));
  for (const unsigned opcode : {0U, 0U, 1U}) vmpulse_count_opcode(&cursor, opcode);
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_EMBED_WORKLOAD_H_
