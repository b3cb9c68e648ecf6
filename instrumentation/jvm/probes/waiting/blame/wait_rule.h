// Tells a wait that holds up work, as for a pool's connection, from that of a worker with nothing
// to do. The method that waits does not tell: HikariCP waits in a queue's poll, just as idle
// workers do. docs/operators/waiting.md gives the rule.
#ifndef VMPULSE_JVM_PROBES_WAITING_BLAME_WAIT_RULE_H_
#define VMPULSE_JVM_PROBES_WAITING_BLAME_WAIT_RULE_H_

#include "jvm/options/class_filter.h"
#include "jvm/stacks/stack.h"

namespace vmpulse::jvm {

struct WaitRule {
  // The stack's thread must be parked, or in Object.wait. Throws Error.
  [[nodiscard]] bool IsWork(Stack& stack) const;

  // Whether a thread that is blocked holds up nothing. Throws Error.
  [[nodiscard]] bool IsIdleWhileBlocked(Stack& stack) const;

  bool operator==(const WaitRule&) const = default;

  // These override the rule. The frame nearest to the top that either of them matches decides.
  ClassFilter work;
  ClassFilter idle;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_BLAME_WAIT_RULE_H_
