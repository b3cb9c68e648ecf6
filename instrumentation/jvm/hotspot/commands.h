// Runs the JVM's diagnostic commands, without loading or initialising any Java class.
#ifndef VMPULSE_JVM_HOTSPOT_COMMANDS_H_
#define VMPULSE_JVM_HOTSPOT_COMMANDS_H_

#include <string>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// Returns false if the runtime lacks the native library of the module jdk.management.
bool CanRunCommands(const Vm& vm, Java& java);

// Returns what jcmd would print. The JVM allocates that text on the heap. Throws Error.
std::string RunCommand(const Vm& vm, Java& java, const std::string& command);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_COMMANDS_H_
