// Reads the files that libvmpulse writes.
#ifndef VMPULSE_FORMATS_SEGMENT_SEGMENT_READER_H_
#define VMPULSE_FORMATS_SEGMENT_SEGMENT_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/file_view.h"
#include "formats/reader.h"
#include "formats/segment/readings_reader.h"
#include "formats/segment/table_view.h"

namespace vmpulse {

// Records never change, so each is parsed once. A later Read parses the new ones and adds up cells.
class SegmentReader : public Reader {
 public:
  // It refuses a file for which it would keep more than this much memory.
  explicit SegmentReader(size_t budget_bytes = kMaxFootprint) : budget_bytes_(budget_bytes) {}

  void Read(FileView& file) override;
  std::optional<bool> ExitedCleanly(int /*fd*/, const std::string& /*path*/) override {
    if (identity_.has_only_readings) return std::nullopt;
    return identity_.exited;
  }
  [[nodiscard]] const Readings* readings() const override {
    return readings_ ? readings_->readings() : nullptr;
  }

 private:
  struct CellRange {
    size_t offset;
    uint32_t first_cell;
    uint32_t count;
  };

  struct Table {
    uint32_t cell_count;
    std::vector<size_t> copies;  // the offsets of their cells
  };
  // Each view has a family of its own in metrics_, whose cells follow those of the series records.
  struct View {
    TableView series;
    size_t table;
    size_t family;
    uint32_t first_cell = 0;
  };

  void ReadHeader(FileView& file);
  void ReadRecords(const FileView& file);
  void ReadFamily(std::string_view record);
  void ReadSeries(std::string_view record);
  void ReadCells(const FileView& file, size_t size);
  void ReadTable(std::string_view record);
  void ReadTableCopy(const FileView& file, size_t size);
  void ReadReadingsRecord(size_t size);
  void ReadReadings(const FileView& file);
  void Verify(const FileView& file) const;
  void SumCells(const FileView& file);
  void SumView(const FileView& file, View& view);
  void AddSeries(MetricFamily& family, std::span<const std::string_view> values, size_t first_cell);
  void ChargeBudget(size_t bytes);
  [[noreturn]] void ThrowDamaged(std::string_view what) const;

  size_t budget_bytes_;
  size_t parsed_ = 0;  // the offset of the next record
  size_t used_ = 0;
  std::vector<std::optional<size_t>> family_indices_;  // in metrics_; none if invalid
  std::vector<CellRange> ranges_;
  std::vector<Table> tables_;
  std::vector<View> views_;       // smallest first, so that a limit on series cuts the largest
  std::vector<uint8_t> is_real_;  // for each cell, whether it holds a double
  std::optional<ReadingsReader> readings_;
  uint32_t series_count_ = 0;
  size_t line_bytes_ = 0;  // the part of a line that all the series of this VM have
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_SEGMENT_READER_H_
