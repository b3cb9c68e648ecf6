// Reads the files that libvmpulse writes.
#ifndef VMPULSE_SOURCES_SEGMENT_READER_H_
#define VMPULSE_SOURCES_SEGMENT_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/file_view.h"
#include "sources/reader.h"

namespace vmpulse {

// Records never change, so each is parsed once. A later Read parses the new ones and adds up cells.
class SegmentReader : public Reader {
 public:
  void Read(int fd) override;
  void Read(FileView& file);

 private:
  struct CellRange {
    size_t offset;
    uint32_t first_cell;
    uint32_t count;
  };

  void ReadHeader(FileView& file);
  void ReadRecords(const FileView& file);
  void ReadFamily(std::string_view record);
  void ReadSeries(std::string_view record);
  void ReadCells(const FileView& file, size_t size);
  void SumCells(const FileView& file);
  [[noreturn]] void Damaged(std::string_view what) const;

  size_t parsed_ = 0;  // the offset of the next record
  size_t used_ = 0;
  std::vector<std::optional<size_t>> family_indices_;  // in metrics_; none if it broke the rules
  std::vector<CellRange> ranges_;
  std::vector<uint8_t> is_real_;  // per cell
  uint32_t series_count_ = 0;
  size_t label_bytes_ = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_SEGMENT_READER_H_
