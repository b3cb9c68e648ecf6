// HotSpot compiles a method only if each way to a handler holds as many monitors as the others, and
// none leaves the method with one. A call that we add is such a way.
#ifndef VMPULSE_JVM_BYTECODE_MONITORS_H_
#define VMPULSE_JVM_BYTECODE_MONITORS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "jvm/bytecode/code.h"

namespace vmpulse::jvm::bytecode {

class Monitors {
 public:
  // Throws Skip.
  explicit Monitors(const Code& code);

  [[nodiscard]] bool AllowCallBefore(uint32_t index) const;
  // Whether the instruction is `monitorexit`, and a call may come just after it.
  [[nodiscard]] bool AllowCallAfterExit(uint32_t index) const;

 private:
  // Those that an exception there could reach. False if it could also leave the method.
  template <typename Visit>
  bool ForHandlers(uint32_t index, Visit visit) const;
  [[nodiscard]] bool AllowCall(uint32_t index, int held) const;

  const Code& code_;
  std::vector<std::optional<int>> held_;  // before each instruction, if the method takes any
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_MONITORS_H_
