// The compiled classes of this folder. They are embedded, so that the agent is a single file.
#ifndef VMPULSE_JVM_JAVA_CLASS_FILES_H_
#define VMPULSE_JVM_JAVA_CLASS_FILES_H_

#include <string_view>
#include <vector>

namespace vmpulse::jvm::class_files {

std::string_view Binder();
std::string_view Counters();
std::string_view Loader();
std::string_view RevocationRecorder();
std::string_view Jar();                  // Holds Rewriter, MethodEditor and ASM.
std::vector<std::string_view> MBeans();  // All the classes of the folder mbeans/.

}  // namespace vmpulse::jvm::class_files

#endif  // VMPULSE_JVM_JAVA_CLASS_FILES_H_
