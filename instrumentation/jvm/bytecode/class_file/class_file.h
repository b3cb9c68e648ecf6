// Parses the parts of a class file that planning needs. Chapter 4 of the JVM specification gives
// the format.
#ifndef VMPULSE_JVM_BYTECODE_CLASS_FILE_CLASS_FILE_H_
#define VMPULSE_JVM_BYTECODE_CLASS_FILE_CLASS_FILE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "jvm/bytecode/class_file/byte_reader.h"
#include "jvm/bytecode/class_file/constant_pool.h"

namespace vmpulse::jvm::bytecode {

inline constexpr std::string_view kMethodParameters = "MethodParameters";

inline constexpr uint16_t kStatic = 0x08;
inline constexpr uint16_t kFinal = 0x10;
inline constexpr uint16_t kSynchronized = 0x20;

// An entry of the exception table. It covers from `start` to just before `end`.
struct Handler {
  uint32_t start;
  uint32_t end;
  uint32_t target;
  bool catches_all;
};

struct Method {
  uint16_t access = 0;
  std::string_view name;
  std::string_view descriptor;
  uint16_t max_stack = 0;
  uint16_t max_locals = 0;
  std::string_view code;          // It is empty for an abstract or native method.
  std::vector<Handler> handlers;  // Their positions are byte offsets in the code.
  size_t attributes_offset = 0;   // Where in the file the number of its attributes is.
  bool has_parameters = false;    // Whether it has the attribute MethodParameters.
};

// The object points into the bytes, which must outlive it. Any method throws Skip if it finds them
// malformed.
class ClassFile {
 public:
  explicit ClassFile(std::string_view bytes);

  [[nodiscard]] uint16_t version() const { return version_; }
  [[nodiscard]] std::string_view name() const { return name_; }  // with slashes
  [[nodiscard]] std::string_view super_name() const { return super_name_; }
  [[nodiscard]] const std::vector<Method>& methods() const { return methods_; }
  [[nodiscard]] const ConstantPool& constants() const { return constants_; }

  // Returns the access flags of the field at that index of the constants, if this class declares
  // it.
  [[nodiscard]] std::optional<uint16_t> OwnField(uint16_t index) const;

 private:
  Method ReadMethodOrField(ByteReader& reader) const;

  uint16_t version_ = 0;
  ConstantPool constants_;
  std::string_view name_;
  std::string_view super_name_;
  std::map<std::pair<std::string_view, std::string_view>, uint16_t> fields_;
  std::vector<Method> methods_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_CLASS_FILE_CLASS_FILE_H_
