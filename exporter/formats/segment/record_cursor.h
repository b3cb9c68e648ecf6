// Reads the fields of a segment's record one after another.
#ifndef VMPULSE_FORMATS_SEGMENT_RECORD_CURSOR_H_
#define VMPULSE_FORMATS_SEGMENT_RECORD_CURSOR_H_

#include <cstddef>
#include <cstring>
#include <string_view>

#include "format/layout.h"

namespace vmpulse {

// Past the record's end it gives zeros, and ok() turns false.
class RecordCursor {
 public:
  explicit RecordCursor(std::string_view bytes) : bytes_(bytes) {}

  template <typename T>
  T Take() {
    T value{};
    const std::string_view bytes = TakeBytes(sizeof value);
    if (ok_) memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  std::string_view TakeString(size_t limit) {
    const size_t length = Take<segment::StringLength>();
    ok_ = ok_ && length <= limit;
    return TakeBytes(length);
  }

  [[nodiscard]] bool ok() const { return ok_; }

 private:
  std::string_view TakeBytes(size_t size) {
    ok_ = ok_ && size <= bytes_.size();
    if (!ok_) return {};
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  std::string_view bytes_;
  bool ok_ = true;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_RECORD_CURSOR_H_
