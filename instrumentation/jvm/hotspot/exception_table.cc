// HotSpot exports these functions for the JDK's verifier of old class files. They know a method by
// its place in its class.
#include "jvm/hotspot/exception_table.h"

#include <string_view>

namespace vmpulse::jvm {
namespace {

template <typename Result, typename... Arguments>
auto OfClass(const char* name) {
  return reinterpret_cast<Result (*)(JNIEnv*, jclass, Arguments...)>(Vm::Function(name));
}

}  // namespace

std::vector<ExceptionTableEntry> ExceptionTable(const Vm& vm, JNIEnv* env, jclass type,
                                                jmethodID method, size_t code_size) {
  static const auto count_methods = OfClass<jint>("JVM_GetClassMethodsCount");
  static const auto size_at = OfClass<jint, jint>("JVM_GetMethodIxByteCodeLength");
  static const auto name_at = OfClass<const char*, jint>("JVM_GetMethodIxNameUTF");
  static const auto signature_at = OfClass<const char*, jint>("JVM_GetMethodIxSignatureUTF");
  static const auto count_entries = OfClass<jint, jint>("JVM_GetMethodIxExceptionTableLength");
  static const auto read_entry =
      OfClass<void, jint, jint, ExceptionTableEntry*>("JVM_GetMethodIxExceptionTableEntry");

  char* name = nullptr;
  char* signature = nullptr;
  Check(vm.jvmti()->GetMethodName(method, &name, &signature, nullptr), "GetMethodName");
  const auto owned_name = vm.Own(name);
  const auto owned_signature = vm.Own(signature);
  std::vector<ExceptionTableEntry> table;
  for (jint index = 0; index < count_methods(env, type); ++index) {
    if (static_cast<size_t>(size_at(env, type, index)) != code_size ||
        count_entries(env, type, index) == 0 ||
        name_at(env, type, index) != std::string_view(name) ||
        signature_at(env, type, index) != std::string_view(signature)) {
      continue;
    }
    for (jint entry = 0; entry < count_entries(env, type, index); ++entry) {
      read_entry(env, type, index, entry, &table.emplace_back());
    }
    break;
  }
  return table;
}

}  // namespace vmpulse::jvm
