// Reads a long stretch of a file from start to end, holding only a little of it at a time.
#ifndef VMPULSE_FORMATS_SEGMENT_FILE_CURSOR_H_
#define VMPULSE_FORMATS_SEGMENT_FILE_CURSOR_H_

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <vector>

#include "format/layout.h"
#include "formats/file_view.h"
#include "formats/read_error.h"

namespace vmpulse {

// Methods throw ReadError at the end of the stretch or of the file.
class FileCursor {
 public:
  FileCursor(const FileView& file, size_t begin, size_t end)
      : file_(file), next_(begin), end_(end), window_(std::min(end - begin, kWindowBytes)) {}

  template <typename T>
  T Take() {
    T value;
    memcpy(&value, TakeBytes(sizeof value).data(), sizeof value);
    return value;
  }

  // The result is valid until the next call.
  std::string_view TakeString() { return TakeBytes(Take<segment::StringLength>()); }

 private:
  static constexpr size_t kWindowBytes = size_t{64} << 10;  // enough for the longest string

  std::string_view TakeBytes(size_t size) {
    if (size > unread_.size()) Refill(size);
    const std::string_view taken = unread_.substr(0, size);
    unread_.remove_prefix(size);
    return taken;
  }

  void Refill(size_t needed) {
    const size_t left = unread_.size();
    const size_t more = std::min(window_.size() - left, end_ - next_);
    if (left + more < needed) {
      throw ReadError(ErrorKind::kDamaged, "the readings are damaged: their text does not fit");
    }
    if (left > 0) memmove(window_.data(), unread_.data(), left);
    file_.ReadAt(next_, {window_.data() + left, more});
    next_ += more;
    unread_ = {window_.data(), left + more};
  }

  const FileView& file_;
  size_t next_;  // the offset of the first byte that is not yet in the window
  size_t end_;
  std::vector<char> window_;
  std::string_view unread_;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_FILE_CURSOR_H_
