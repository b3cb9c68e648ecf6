// Checks that the JVM has room before the agent initialises classes of the JDK. A class whose
// initialiser runs out of memory stays broken until a restart, for the application too.
#ifndef VMPULSE_JVM_HOTSPOT_FREE_MEMORY_H_
#define VMPULSE_JVM_HOTSPOT_FREE_MEMORY_H_

#include <cstdint>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// Returns the most bytes that the heap can have.
uint64_t MaxHeap();

// If the heap or the metaspace is nearly full, the first returns false and the second throws
// Postponed.
bool HasFreeMemory(const Vm& vm, Java& java);
void RequireFreeMemory(const Vm& vm, Java& java);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_FREE_MEMORY_H_
