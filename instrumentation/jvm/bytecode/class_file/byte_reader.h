// Reads big-endian numbers from a class file that the JVM has not verified yet.
#ifndef VMPULSE_JVM_BYTECODE_CLASS_FILE_BYTE_READER_H_
#define VMPULSE_JVM_BYTECODE_CLASS_FILE_BYTE_READER_H_

#include <cstdint>
#include <string_view>

#include "jvm/bytecode/class_file/skip.h"

namespace vmpulse::jvm::bytecode {

inline void Require(bool is_well_formed) {
  if (!is_well_formed) throw Skip(SkipReason::kUnreadable);
}

// Reading past the end throws Skip.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] size_t offset() const { return offset_; }
  [[nodiscard]] bool is_at_end() const { return offset_ == bytes_.size(); }

  std::string_view Take(size_t size) {
    Require(size <= bytes_.size() - offset_);
    offset_ += size;
    return bytes_.substr(offset_ - size, size);
  }

  uint8_t U1() { return static_cast<uint8_t>(Take(1)[0]); }
  uint16_t U2() { return static_cast<uint16_t>(Number(2)); }
  uint32_t U4() { return Number(4); }
  int16_t S2() { return static_cast<int16_t>(U2()); }
  int32_t S4() { return static_cast<int32_t>(U4()); }

 private:
  uint32_t Number(size_t size) {
    uint32_t number = 0;
    for (const char byte : Take(size)) number = number << 8 | static_cast<uint8_t>(byte);
    return number;
  }

  std::string_view bytes_;
  size_t offset_ = 0;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_CLASS_FILE_BYTE_READER_H_
