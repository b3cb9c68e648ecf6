// Finds the parts of a method that run with a lock held, from its bytecode. JVMTI could tell for
// monitors, but only with a capability that turns off optimisations and that no attach can get.
#ifndef VMPULSE_JVM_PROBES_WAITING_BLAME_LOCK_REGIONS_H_
#define VMPULSE_JVM_PROBES_WAITING_BLAME_LOCK_REGIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "jvm/bytecode/class_file/class_file.h"

namespace vmpulse::jvm {

// The code from a monitorenter to its monitorexit, or from a call of lock() to that of unlock().
struct LockRegion {
  // Whether a frame at this position has the lock. One that is in the call of unlock() has not.
  [[nodiscard]] bool Holds(int64_t position) const;

  uint32_t acquire = 0;
  std::vector<uint32_t> releases;  // One for each way out, in ascending order.
  // What the method calls the lock: a field or getter with its class, kOwnObject or kOwnClass. It
  // may be empty.
  std::string name;
};

inline constexpr const char* kOwnObject = "this";
inline constexpr const char* kOwnClass = "class";

// Returns the regions of monitors, or those of locks. Throws bytecode::Skip.
std::vector<LockRegion> FindLockRegions(const bytecode::Method& method,
                                        const bytecode::ConstantPool& constants, bool of_monitors);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_BLAME_LOCK_REGIONS_H_
