// A class archive or an AOT cache outlives the JVM that writes it. So no class that the agent has
// defined or rewritten may get into one: it would be run without the agent.
#ifndef VMPULSE_JVM_HOTSPOT_CLASS_ARCHIVE_H_
#define VMPULSE_JVM_HOTSPOT_CLASS_ARCHIVE_H_

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// Throws Error if the JVM may write its classes to such a file, at exit or when jcmd asks it to.
void RequireNoClassArchive(const Vm& vm, Java& java);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_CLASS_ARCHIVE_H_
