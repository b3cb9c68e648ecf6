// The JDK's class Unsafe.
#ifndef VMPULSE_JVM_HOTSPOT_UNSAFE_H_
#define VMPULSE_JVM_HOTSPOT_UNSAFE_H_

#include <string_view>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// Returns the class that has the native methods.
jclass UnsafeClass(const Vm& vm, Java& java);

// Returns the JVM's own code of one of those methods. Throws Error.
void* UnsafeCode(const Vm& vm, Java& java, std::string_view method);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_UNSAFE_H_
