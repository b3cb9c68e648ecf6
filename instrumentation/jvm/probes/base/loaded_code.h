// The bytecode and the constants of a method that the JVM has loaded.
#ifndef VMPULSE_JVM_PROBES_BASE_LOADED_CODE_H_
#define VMPULSE_JVM_PROBES_BASE_LOADED_CODE_H_

#include <jvmti.h>

#include <optional>
#include <string_view>

#include "jvm/bytecode/class_file/constant_pool.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

// Only the thread that created the object may use it. Its methods throw Error or bytecode::Skip.
class LoadedCode {
 public:
  static constexpr jvmtiCapabilities kCapabilities = {.can_get_bytecodes = 1,
                                                      .can_get_constant_pool = 1};

  LoadedCode(const Vm& vm, JNIEnv* env, jmethodID method);
  ~LoadedCode() { env_->DeleteLocalRef(type_); }
  LoadedCode(const LoadedCode&) = delete;
  LoadedCode& operator=(const LoadedCode&) = delete;

  [[nodiscard]] jclass type() const { return type_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }  // A native method has none.

  // The first call copies the class's constants, which takes far longer than all the rest.
  const bytecode::ConstantPool& Constants();

 private:
  const Vm& vm_;
  JNIEnv* env_;
  jclass type_ = nullptr;
  Vm::Owned<unsigned char> owned_bytes_;
  std::string_view bytes_;
  Vm::Owned<unsigned char> owned_constants_;
  std::optional<bytecode::ConstantPool> constants_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_LOADED_CODE_H_
