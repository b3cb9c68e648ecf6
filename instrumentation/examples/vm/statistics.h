// Starts vmpulse, and holds the handles that are used too often to be looked up each time.
#ifndef VMPULSE_EXAMPLES_VM_STATISTICS_H_
#define VMPULSE_EXAMPLES_VM_STATISTICS_H_

#include <vmpulse/collector.h>
#include <vmpulse/events.h>
#include <vmpulse/tables.h>

#include <array>
#include <vector>
#include <vmpulse/vmpulse.hpp>

#include "program.h"

namespace example {

struct Statistics {
  struct OfClass {
    size_t size;
    vmpulse::Counter objects;
    vmpulse::Counter bytes;
  };

  struct OfLibrary {
    vmpulse::Counter creations;
    vmpulse::Counter deletions;
    vmpulse::Gauge live;
  };

  using ByPath = std::array<vmpulse::Counter, VMPULSE_RESERVATION_UNRESERVED + 1>;

  static inline const Statistics* instance = nullptr;

  explicit Statistics(const Program& program);

  // A function's variables are at depth 0 and the globals at 1. Slots from 7 on are counted as one.
  vmpulse_locals* variables = vmpulse_local_table(2, 7);
  vmpulse_opcodes* opcodes = vmpulse_opcode_jump_table(kMnemonics.data(), kMnemonics.size());

  ByPath reservation_enters;
  ByPath reservation_exits;
  vmpulse::Counter fastest_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_FASTEST);
  vmpulse::Counter fast_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST);
  vmpulse::Counter slow_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_SLOW);
  vmpulse::Counter fastest_exits = vmpulse_monitor_exits_total(VMPULSE_EXIT_FASTEST);
  vmpulse::Counter fast_exits = vmpulse_monitor_exits_total(VMPULSE_EXIT_FAST);
  vmpulse::Counter parks = vmpulse_monitor_parks_total();
  vmpulse::Histogram contention = vmpulse_monitor_contention_duration_seconds();

  vmpulse::Counter safepoints = vmpulse_safepoints_total();
  vmpulse_collector* minor_collector = vmpulse_collector_get(VMPULSE_COLLECTION_MINOR);
  vmpulse_collector* major_collector = vmpulse_collector_get(VMPULSE_COLLECTION_MAJOR);
  vmpulse::FractionalCounter remembered = vmpulse_event_get("write barrier", "remembered");

  std::vector<OfClass> classes;      // as in Program::classes
  std::vector<OfLibrary> libraries;  // as in Program::words
};

// Call it once, before there are threads. Does nothing unless the environment asks for counting.
void StartCountingIfEnabled(const Program& program);

// Returns null while the VM is dormant. With VMPULSE_DISABLE it is a constant, so that the compiler
// also removes the checks of it.
#ifdef VMPULSE_DISABLE
inline const Statistics* Counting() { return nullptr; }
#else
inline const Statistics* Counting() { return Statistics::instance; }
#endif

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_STATISTICS_H_
