// Decides where a method gets counters, and records what each counter means.
//
// A head is an instruction that can be reached from more than one place. The code from a head to
// the next heads is a tree, an extended basic block, so a path through it is identified by the
// instruction at which it ends. Each path is counted once, when it ends: at the next head, at a
// return, or in a handler. Every published number is then a sum of counters, and so never falls.
//
// A site is a numbered place at which a path can end: an instruction that can throw, or an edge to
// a head. An added local variable is set to the site just before each such place. The code at a
// head or in a handler increments the cell for that site. An added handler does so for exceptions
// that leave the method.
#ifndef VMPULSE_JVM_BYTECODE_PLANNING_PLAN_H_
#define VMPULSE_JVM_BYTECODE_PLANNING_PLAN_H_

#include <cstdint>
#include <vector>

#include "jvm/bytecode/class_file/class_file.h"

namespace vmpulse::jvm::bytecode {

inline constexpr uint16_t kNowhere = UINT16_MAX;
inline constexpr uint8_t kSlotCap = 31;

// The effect of an instruction that completes. It is its opcode, or one of these plus its operand.
enum Effect : uint16_t {
  kLoad = 256,
  kStore = kLoad + kSlotCap + 1,
  kIncrement = kStore + kSlotCap + 1,
  kNewArray = kIncrement + kSlotCap + 1,
  kEffects = kNewArray + kSlotCap + 1,
};

// What is kept of an instruction, in order to decode the counters.
struct Step {
  enum Role : uint8_t {
    kPlain,
    // It can throw but no handler may cover it, so its path is counted before it runs, and ends
    // there.
    kCut,
    // It is in straight-line code from a head to the next head or a return, and is counted with the
    // edge that leads to that code.
    kFolded,
  };
  uint8_t opcode;
  Role role;
  uint16_t effect;
  // The index of its only predecessor, which is lower. For a folded step, the index of the next
  // step.
  uint16_t link;
};

struct Counter {
  enum Kind : uint8_t {
    kUnused,
    kReach,  // Counts the path up to `from`, which is a return or a cut.
    kEdge,   // Counts the path up to `from`, and the edge to `to`.
    kThrow,  // As kEdge, for an exception. `to` is kNowhere if it leaves the method.
  };
  Kind kind = kUnused;
  uint16_t from = kNowhere;
  uint16_t to = kNowhere;
};

// All that is needed to turn the values of a method's counters into counts of instructions.
struct CounterLayout {
  std::vector<Step> steps;
  std::vector<Counter> common;
  // The counters of handlers. They are many and seldom written, so their cells are kept apart.
  std::vector<Counter> rare;
  bool is_synchronized = false;
  // The method has a cut, so it can exit uncounted. Each entry then counts as an exit too.
  bool exits_on_entry = false;
};

// One insertion into a method. MethodEditor.java has the same numbers for the actions.
struct Edit {
  enum Action : uint8_t {
    kBegin,      // `value` is the local variable for the site, or -1 if none is needed.
    kSetSite,    // Sets the site to `value`.
    kCount,      // Increments the common cell `value`.
    kCountSite,  // Increments the common cell `value` + site.
    kCatch,      // Increments the rare cell `value` + site, if the site is in the range below.
    kCoverRest,  // Adds a handler for the rest that acts as kCatch and rethrows.
    kCountCopy,  // Counts this call of System.arraycopy.
  };
  uint32_t position;  // It is 2 * index for before an instruction, and 2 * index + 1 for after it.
  Action action;
  int32_t value = 0;
  int32_t first_site = 0;
  int32_t site_count = 0;
};

struct Plan {
  CounterLayout layout;
  std::vector<Edit> edits;  // Sorted by position.
};

// The method must have code. Throws Skip.
Plan MakePlan(const ClassFile& type, const Method& method);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PLANNING_PLAN_H_
