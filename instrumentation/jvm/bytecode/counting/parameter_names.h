// When a loaded class is retransformed, the JVM rebuilds its class file from memory. JDK 8, 11 and
// 17 leave out the names of parameters (JDK-8240908), which libraries such as Jackson and Spring
// read.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_PARAMETER_NAMES_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_PARAMETER_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm::bytecode {

// Initialises the classes of the JDK that the next function needs.
void PrepareParameterNames(Java& java);

// Returns the class file with the names that reflection gives for the loaded class, or nothing if
// it lacks none. This loads the types of the parameters, but initialises no class of the
// application. Throws Error or Skip if the names cannot be had.
std::optional<std::string> WithParameterNames(const Vm& vm, JNIEnv* env, jclass loaded,
                                              std::string_view class_file);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_PARAMETER_NAMES_H_
