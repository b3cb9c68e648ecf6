// Follows HotSpot's structures from a class to its method, and reads the address that is stored
// right behind the method.
#include "jvm/hotspot/bound_code.h"

#include <bit>
#include <cstdint>
#include <string_view>

#include "jvm/hotspot/debugger_tables.h"
#include "jvm/hotspot/unsafe.h"

namespace vmpulse::jvm {
namespace {

// Returns the address of HotSpot's InstanceKlass, which is a hidden field of the Class object.
uintptr_t InstanceKlassOf(const Vm& vm, Java& java, jclass type, jlong offset) {
  jclass unsafe_type = UnsafeClass(vm, java);
  jfieldID field = java.Checked(
      java.env()->GetStaticFieldID(unsafe_type, "theUnsafe", vm.Signature(unsafe_type).get()),
      "theUnsafe");
  return static_cast<uintptr_t>(
      java.Call<jlong>(java.env()->GetStaticObjectField(unsafe_type, field), "getLong",
                       "(Ljava/lang/Object;J)J", type, offset));
}

}  // namespace

void* BoundCode(const Vm& vm, Java& java, jclass type, jmethodID method) {
  const CheckedMemory memory;
  const DebuggerTable fields("Struct");
  const auto offset = [&fields](std::string_view holder, std::string_view field) {
    return fields.Find(holder, field, "Offset");
  };
  // A jmethodID is no address from JDK 26 on. The slot is the method's number within its class.
  const jint slot = java.IntField(
      java.Checked(java.env()->ToReflectedMethod(type, method, JNI_FALSE), "ToReflectedMethod"),
      "slot");
  const uintptr_t klass = InstanceKlassOf(
      vm, java, type, memory.Read<int>(fields.Find("java_lang_Class", "_klass_offset", "Address")));
  const uintptr_t methods = memory.Read(klass + offset("InstanceKlass", "_methods"));
  const uintptr_t first = methods + offset("Array<Method*>", "_data");
  const uintptr_t body_offset = offset("Method", "_constMethod");
  const uintptr_t number_offset = offset("ConstMethod", "_method_idnum");
  const auto count = memory.Read<uint32_t>(methods + offset("Array<int>", "_length"));
  for (size_t i = 0; i < count; ++i) {
    const uintptr_t candidate = memory.Read(first + i * sizeof(uintptr_t));
    if (memory.Read<uint16_t>(memory.Read(candidate + body_offset) + number_offset) != slot)
      continue;
    return std::bit_cast<void*>(
        memory.Read(candidate + DebuggerTable("Type").Find("Method", "", "Size")));
  }
  throw UnreadableJvm();
}

}  // namespace vmpulse::jvm
