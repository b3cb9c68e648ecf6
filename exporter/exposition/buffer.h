#ifndef VMPULSE_EXPOSITION_BUFFER_H_
#define VMPULSE_EXPOSITION_BUFFER_H_

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <string_view>

namespace vmpulse {

// A growing text that can be written in place. Unlike std::string it does not fill the room that it
// reserves, so room that is never used takes no physical memory.
class Buffer {
 public:
  // Returns the end of the text, with room for `size` more bytes after it.
  char* Reserve(size_t size) {
    if (size_ + size > capacity_ || data_ == nullptr) Grow(size_ + size);
    return data_.get() + size_;
  }

  // Extends the text to `end`, which must lie within the reserved room.
  void Commit(const char* end) { size_ = static_cast<size_t>(end - data_.get()); }

  void Append(std::string_view text) { Commit(std::ranges::copy(text, Reserve(text.size())).out); }
  void Truncate(size_t size) { size_ = size; }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t capacity() const { return capacity_; }
  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }

 private:
  struct Free {
    void operator()(char* data) const { std::free(data); }
  };

  void Grow(size_t needed) {
    // `ulimit -d` counts room that is never used, so a large buffer grows in smaller steps. They
    // are cheap, since realloc moves the pages of a large block without copying them.
    constexpr size_t kLarge = size_t{8} << 20;
    const size_t step = capacity_ < kLarge ? capacity_ : capacity_ / 16;
    const size_t capacity = std::max({needed, capacity_ + step, size_t{4096}});
    char* old = data_.release();
    void* grown = std::realloc(old, capacity);
    data_.reset(grown != nullptr ? static_cast<char*>(grown) : old);
    if (grown == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }

  std::unique_ptr<char, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_EXPOSITION_BUFFER_H_
