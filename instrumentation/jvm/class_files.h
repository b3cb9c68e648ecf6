// The compiled classes of java/. They are built in, so that the agent is one file.
#ifndef VMPULSE_JVM_CLASS_FILES_H_
#define VMPULSE_JVM_CLASS_FILES_H_

#include <string_view>

namespace vmpulse::jvm::class_files {

std::string_view Binder();
std::string_view Counters();
std::string_view Loader();
std::string_view RevocationRecorder();
std::string_view Jar();  // the rewriter, with ASM

}  // namespace vmpulse::jvm::class_files

#endif  // VMPULSE_JVM_CLASS_FILES_H_
