#include "jvm/hotspot/commands.h"

#include <dlfcn.h>

#include "common/text.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

// The native method behind the DiagnosticCommandMBean. It ignores the bean.
using Execute = jstring (*)(JNIEnv*, jobject bean, jstring command);

// The library is never unloaded. Its JNI_OnLoad only asks the JVM for its management interface, so
// the JDK may call that again when it loads the library itself.
Execute LoadExecute(const Vm& vm, JNIEnv* env) {
  const bool is_jdk8 = vm.version() == 8;
  const std::string folders = vm.Property("sun.boot.library.path");
  for (const std::string_view folder : Split(folders, ":")) {
    const std::string path =
        std::string(folder) + (is_jdk8 ? "/libmanagement.so" : "/libmanagement_ext.so");
    void* library = dlopen(path.c_str(), RTLD_LAZY);
    if (library == nullptr) continue;
    const auto on_load = reinterpret_cast<decltype(&JNI_OnLoad)>(dlsym(library, "JNI_OnLoad"));
    const std::string method = std::string("Java_") +
                               (is_jdk8 ? "sun_management" : "com_sun_management_internal") +
                               "_DiagnosticCommandImpl_executeDiagnosticCommand";
    JavaVM* java_vm = nullptr;
    env->GetJavaVM(&java_vm);
    if (on_load == nullptr || on_load(java_vm, nullptr) <= 0) break;
    return reinterpret_cast<Execute>(dlsym(library, method.c_str()));
  }
  return nullptr;
}

Execute FindExecute(const Vm& vm, Java& java) {
  static const Execute execute = LoadExecute(vm, java.env());
  return execute;
}

}  // namespace

bool CanRunCommands(const Vm& vm, Java& java) { return FindExecute(vm, java) != nullptr; }

std::string RunCommand(const Vm& vm, Java& java, const std::string& command) {
  const Execute execute = FindExecute(vm, java);
  if (execute == nullptr) {
    throw Error(Reason::kUnavailable, "this Java runtime has no module jdk.management");
  }
  return java.Text(
      java.Checked(execute(java.env(), nullptr, java.String(command.c_str())), command.c_str()));
}

}  // namespace vmpulse::jvm
