// Where a method gets counters, and what each one stands for.
//
// A head is an instruction with several ways to it. From each head the code branches like a tree,
// so a stretch of execution is known by the instruction at which it ends. A stretch is counted
// once, when it ends: at the next head, at a return, or in a handler. Every figure is then a sum of
// counters, and so never falls.
//
// A new local variable, the site, holds the number of the instruction that may end the stretch: it
// is set before each one that can throw, and on each way to a head. The code at a head or handler
// counts in the cell for that site. An added handler does so for exceptions that leave the method.
#ifndef VMPULSE_JVM_BYTECODE_PLAN_H_
#define VMPULSE_JVM_BYTECODE_PLAN_H_

#include <cstdint>
#include <vector>

#include "jvm/bytecode/class_file.h"

namespace vmpulse::jvm::bytecode {

inline constexpr uint16_t kNowhere = UINT16_MAX;
inline constexpr uint8_t kSlotCap = 31;

// What an instruction has done once it is through: its opcode, or one of these plus an operand.
enum Effect : uint16_t {
  kLoad = 256,
  kStore = kLoad + kSlotCap + 1,
  kIncrement = kStore + kSlotCap + 1,
  kNewArray = kIncrement + kSlotCap + 1,
  kEffects = kNewArray + kSlotCap + 1,
};

// An instruction, as it is remembered.
struct Step {
  enum Role : uint8_t {
    kPlain,
    kCut,     // no handler may cover it, so its stretch is counted before it runs, and ends there
    kPassed,  // on a straight way from a head to the next or a return, counted with the way to it
  };
  uint8_t opcode;
  Role role;
  uint16_t effect;
  uint16_t link;  // the only way to it, which has a lower index; if it is passed, the next step
};

struct Counter {
  enum Kind : uint8_t {
    kUnused,
    kReach,  // the stretch up to `from`, which is a return or a cut
    kGo,     // the stretch up to `from`, and then on to `to`
    kThrow,  // the same by an exception; to kNowhere if that leaves the method
  };
  Kind kind = kUnused;
  uint16_t from = kNowhere;
  uint16_t to = kNowhere;
};

// What it takes to multiply the counters out.
struct Shape {
  std::vector<Step> steps;
  std::vector<Counter> common;
  std::vector<Counter> rare;  // of handlers: many and seldom touched, so their cells lie apart
  bool is_synchronized = false;
  bool exits_on_entry = false;  // it has a cut, and so may end unseen
};

// What Rewriter.java puts in, under the same numbers.
struct Edit {
  enum Action : uint8_t {
    kBegin,      // `value` is the slot for the site, or -1 if there is none
    kSetSite,    // to `value`
    kCount,      // in the common cell `value`
    kCountSite,  // in the common cell `value` + site
    kCatch,      // in the rare cell `value` + site, if the site is one of those given
    kCoverRest,  // with a handler that does as kCatch, and throws the exception on
    kCountCopy,  // this call of System.arraycopy
  };
  uint32_t position;  // twice an instruction's index for before it, and one more for after it
  Action action;
  int32_t value = 0;
  int32_t first_site = 0;
  int32_t site_count = 0;
};

struct Plan {
  Shape shape;
  std::vector<Edit> edits;  // by position
};

// For a method that has code. Throws Skip.
Plan MakePlan(const ClassFile& type, const Method& method);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PLAN_H_
