// HotSpot describes its own C++ structures in exported tables, for debuggers. This file follows
// them from a class to its method, and reads the address that is stored right behind the method.
#include "jvm/hotspot/bound_code.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "common/unique_fd.h"
#include "jvm/hotspot/unsafe.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

Error CannotTell() {
  return {Reason::kUnavailable, "the agent cannot tell whether another one hooks the same method"};
}

// The bytes go through a pipe, so that a wrong address gives an error instead of a crash.
class CheckedMemory {
 public:
  CheckedMemory() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw CannotTell();
    from_pipe_ = UniqueFd(ends[0]);
    to_pipe_ = UniqueFd(ends[1]);
  }

  template <typename Value = uintptr_t>
  [[nodiscard]] Value Read(uintptr_t address) const {
    constexpr auto kSize = static_cast<ssize_t>(sizeof(Value));
    Value value{};
    if (write(to_pipe_.get(), std::bit_cast<const void*>(address), sizeof value) != kSize ||
        read(from_pipe_.get(), &value, sizeof value) != kSize) {
      throw CannotTell();
    }
    return value;
  }

 private:
  UniqueFd from_pipe_;
  UniqueFd to_pipe_;
};

// One of the tables: "Struct" has a row for each field, and "Type" has one for each type.
class DebuggerTable {
 public:
  explicit DebuggerTable(const std::string& name)
      : prefix_("gHotSpotVM" + name), rows_(Exported<const char*>(prefix_ + "s")) {}

  // Returns the number in one column of the row for a type, or for a field of it.
  [[nodiscard]] uintptr_t Find(std::string_view type, std::string_view field,
                               const std::string& column) const {
    const size_t stride = Exported<uint64_t>(prefix_ + "EntryArrayStride");
    const size_t type_column = Column("TypeName");
    const size_t field_column = field.empty() ? 0 : Column("FieldName");
    for (const char* row = rows_; At<const char*>(row + type_column) != nullptr; row += stride) {
      if (At<const char*>(row + type_column) != type) continue;
      if (!field.empty() && At<const char*>(row + field_column) != field) continue;
      return At<uintptr_t>(row + Column(column));
    }
    throw CannotTell();
  }

 private:
  template <typename Value>
  static Value At(const void* place) {
    Value value{};
    memcpy(static_cast<void*>(&value), place, sizeof value);
    return value;
  }
  template <typename Value>
  static Value Exported(const std::string& symbol) {
    return At<Value>(Vm::Function(symbol.c_str()));
  }
  [[nodiscard]] size_t Column(const std::string& name) const {
    return Exported<uint64_t>(prefix_ + "Entry" + name + "Offset");
  }

  std::string prefix_;
  const char* rows_;
};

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
  throw CannotTell();
}

}  // namespace vmpulse::jvm
