// Follows the readings of a segment from one generation to the next.
#ifndef VMPULSE_FORMATS_SEGMENT_READINGS_READER_H_
#define VMPULSE_FORMATS_SEGMENT_READINGS_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "formats/file_view.h"
#include "formats/segment/generation.h"
#include "model/readings.h"

namespace vmpulse {

// A generation is parsed once. While it stays, a later Read copies only its values.
class ReadingsReader {
 public:
  // `record` is the offset of the segment's ReadingsRecord.
  ReadingsReader(size_t record, size_t budget_bytes);

  // `used` is where the segment's records end. If the writer disturbs each of several attempts, the
  // readings stay as they were. Throws ReadError only for damage that the writer's work cannot
  // explain.
  void Read(const FileView& file, size_t used);

  // Null if there is no generation.
  [[nodiscard]] const Readings* readings() const {
    return current_ ? &current_->readings : nullptr;
  }
  [[nodiscard]] size_t kept_bytes() const { return current_ ? current_->bytes : 0; }

 private:
  [[nodiscard]] uint64_t LoadPointer(const FileView& file) const;

  // Returns true if the readings are now up to date. `next` carries a parsed generation from one
  // attempt to the next.
  bool TryRead(const FileView& file, size_t used, uint64_t word, std::optional<Generation>& next);

  size_t pointer_offset_;
  size_t budget_bytes_;
  std::optional<Generation> current_;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_READINGS_READER_H_
