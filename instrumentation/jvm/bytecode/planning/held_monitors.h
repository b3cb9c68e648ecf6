// Finds where a call can be added without unbalancing a method's monitors. HotSpot compiles a
// method only if all edges to a handler hold the same number of monitors, and no exception leaves
// the method while it holds one. An added call can throw, and so adds such an edge.
#ifndef VMPULSE_JVM_BYTECODE_PLANNING_HELD_MONITORS_H_
#define VMPULSE_JVM_BYTECODE_PLANNING_HELD_MONITORS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "jvm/bytecode/class_file/code.h"

namespace vmpulse::jvm::bytecode {

class HeldMonitors {
 public:
  // Throws Skip.
  explicit HeldMonitors(const Code& code);

  [[nodiscard]] bool AllowCallBefore(uint32_t index) const;
  // Returns whether the instruction is `monitorexit`, and a call may be added just after it.
  [[nodiscard]] bool AllowCallAfterExit(uint32_t index) const;

 private:
  // Visits the handlers that an exception at this instruction could reach. Returns false if it
  // could also leave the method.
  template <typename Visit>
  bool ForHandlers(uint32_t index, Visit visit) const;
  [[nodiscard]] bool AllowCall(uint32_t index, int held) const;

  const Code& code_;
  // The monitors held before each instruction. All are empty if the method enters none.
  std::vector<std::optional<int>> held_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PLANNING_HELD_MONITORS_H_
