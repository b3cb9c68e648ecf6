// Finds the code to which a native method is bound now, which JVMTI does not tell.
#ifndef VMPULSE_JVM_HOTSPOT_BOUND_CODE_H_
#define VMPULSE_JVM_HOTSPOT_BOUND_CODE_H_

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// `type` must belong to the boot loader, and `method` must not be static. For a method that has not
// been called yet, the result is a function of the JVM. Throws Error.
void* BoundCode(const Vm& vm, Java& java, jclass type, jmethodID method);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_BOUND_CODE_H_
