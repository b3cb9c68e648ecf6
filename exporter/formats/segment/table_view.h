// How the cells of a dense table in a segment become the series of one family.
#ifndef VMPULSE_FORMATS_SEGMENT_TABLE_VIEW_H_
#define VMPULSE_FORMATS_SEGMENT_TABLE_VIEW_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/layout.h"
#include "formats/file_view.h"
#include "formats/segment/record_cursor.h"

namespace vmpulse {

// A view has a numbered series for each combination of its labels' values. Most of them stay at
// zero, so it keeps only those that have been seen with a count.
class TableView {
 public:
  using Values = std::array<std::string_view, segment::kMaxLabels>;

  struct Counted {
    uint32_t number;
    uint64_t count;
  };

  // Reads the next view from a table's record. Returns nothing if it does not fit the record or the
  // table.
  static std::optional<TableView> Parse(RecordCursor& cursor, uint32_t cell_count);

  // Adds up the table's copies, which lie at these offsets. Returns all the series that have ever
  // had a count, in the order in which they first had one.
  std::span<const Counted> Sum(const FileView& file, std::span<const size_t> copies);

  [[nodiscard]] Values ValuesOf(uint32_t number) const;
  [[nodiscard]] uint32_t family() const { return header_.family; }
  [[nodiscard]] size_t label_count() const { return header_.label_count; }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  struct Axis {
    std::string text;
    std::vector<uint32_t> bounds = {0};  // where each value starts in the text, and the end
  };

  segment::ViewHeader header_{};
  uint32_t cell_count_ = 0;
  size_t size_ = 1;
  std::vector<Axis> axes_;
  std::vector<Counted> counted_;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_TABLE_VIEW_H_
