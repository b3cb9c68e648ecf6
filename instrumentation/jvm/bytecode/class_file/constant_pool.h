// A class's constant pool.
#ifndef VMPULSE_JVM_BYTECODE_CLASS_FILE_CONSTANT_POOL_H_
#define VMPULSE_JVM_BYTECODE_CLASS_FILE_CONSTANT_POOL_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "jvm/bytecode/class_file/byte_reader.h"

namespace vmpulse::jvm::bytecode {

struct Member {
  std::string_view owner;
  std::string_view name;
  std::string_view descriptor;
  bool operator==(const Member&) const = default;
};

// The object points into the bytes, which must outlive it. Any method throws Skip if it finds them
// malformed.
class ConstantPool {
 public:
  ConstantPool() = default;
  // As in a class file, `count` is one more than the number of entries.
  ConstantPool(ByteReader& reader, size_t count);

  // Returns the index of a text, or 0 if it is not there.
  [[nodiscard]] uint16_t IndexOf(std::string_view text) const;

  [[nodiscard]] std::string_view Text(uint16_t index) const;
  [[nodiscard]] std::string_view ClassName(uint16_t index) const;
  [[nodiscard]] Member MemberAt(uint16_t index) const;
  [[nodiscard]] bool IsNumberOrString(uint16_t index) const;

 private:
  struct Constant {
    uint8_t tag = 0;
    std::string_view body;
  };

  [[nodiscard]] const Constant& At(uint16_t index) const;

  std::vector<Constant> constants_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_CLASS_FILE_CONSTANT_POOL_H_
