// HotSpot describes its own C++ structures in exported tables, for debuggers. These classes read
// the tables and the structures. Their methods throw Error.
#ifndef VMPULSE_JVM_HOTSPOT_DEBUGGER_TABLES_H_
#define VMPULSE_JVM_HOTSPOT_DEBUGGER_TABLES_H_

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "common/unique_fd.h"
#include "jvm/jvmti/error.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

inline Error UnreadableJvm() {
  return {Reason::kUnavailable, "the agent cannot read this JVM's own structures"};
}

// The bytes go through a pipe, so that a wrong address gives an error instead of a crash. The
// system call is made directly, because a sanitizer's write would report memory that is just freed.
class CheckedMemory {
 public:
  CheckedMemory() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw UnreadableJvm();
    from_pipe_ = UniqueFd(ends[0]);
    to_pipe_ = UniqueFd(ends[1]);
  }

  template <typename Value = uintptr_t>
  [[nodiscard]] Value Read(uintptr_t address) const {
    constexpr auto kSize = static_cast<ssize_t>(sizeof(Value));
    Value value{};
    if (syscall(SYS_write, to_pipe_.get(), address, sizeof value) != kSize ||
        read(from_pipe_.get(), &value, sizeof value) != kSize) {
      throw UnreadableJvm();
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
    throw UnreadableJvm();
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

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_DEBUGGER_TABLES_H_
