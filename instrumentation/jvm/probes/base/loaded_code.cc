#include "jvm/probes/base/loaded_code.h"

namespace vmpulse::jvm {
namespace {

std::string_view AsText(const unsigned char* bytes, jint size) {
  return {reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)};
}

}  // namespace

LoadedCode::LoadedCode(const Vm& vm, JNIEnv* env, jmethodID method) : vm_(vm), env_(env) {
  Check(vm.jvmti()->GetMethodDeclaringClass(method, &type_), "GetMethodDeclaringClass");
  jint size = 0;
  unsigned char* bytes = nullptr;
  if (vm.jvmti()->GetBytecodes(method, &size, &bytes) != JVMTI_ERROR_NONE) return;
  owned_bytes_ = vm.Own(bytes);
  bytes_ = AsText(bytes, size);
}

const bytecode::ConstantPool& LoadedCode::Constants() {
  if (constants_) return *constants_;
  jint count = 0;
  jint size = 0;
  unsigned char* bytes = nullptr;
  Check(vm_.jvmti()->GetConstantPool(type_, &count, &size, &bytes), "GetConstantPool");
  owned_constants_ = vm_.Own(bytes);
  bytecode::ByteReader reader(AsText(bytes, size));
  return constants_.emplace(reader, static_cast<size_t>(count));
}

}  // namespace vmpulse::jvm
