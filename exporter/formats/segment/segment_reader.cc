#include "formats/segment/segment_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "format/rules.h"
#include "formats/read_error.h"
#include "formats/segment/agent_families.h"
#include "formats/segment/record_cursor.h"

namespace vmpulse {
namespace {

using segment::Header;
using segment::RecordKind;

constexpr size_t kMaxDescriptorBytes = size_t{64} << 10;

// Estimates of the memory that each takes besides its text and cells, a snapshot's share included.
constexpr size_t kBytesPerFamily = 512;
constexpr size_t kBytesPerSeries = 48;
constexpr size_t kBytesPerLine = 32;

void RequireAtMost(size_t count, size_t limit, std::string_view what) {
  if (count <= limit) return;
  throw ReadError(ErrorKind::kTooLarge,
                  fmt::format("it has more than the limit of {} {}", limit, what));
}

std::string_view TakeText(RecordCursor& cursor, size_t limit, std::string_view what) {
  const std::string_view text = cursor.TakeString(SIZE_MAX);
  RequireAtMost(text.size(), limit, what);
  return text;
}

Identity IdentityOf(const Header& header) {
  return {
      .name = {header.name.data(), strnlen(header.name.data(), header.name.size())},
      .name_source = header.name_source,
      .instance = header.instance,
      .pid = header.pid,
      .pid_namespace = header.pid_namespace,
      .start_ticks = header.start_ticks,
      .image = header.image,
      .jvm_begin_ms = header.jvm_begin_ms,
      .start_time = static_cast<double>(header.start_time_ns / 1'000'000) / 1e3,  // NOLINT: to ms
      .end_time = static_cast<double>(header.end_time_ns) / 1e9,
      .exited = header.state == segment::State::kExited,
  };
}

}  // namespace

void SegmentReader::Read(FileView& file) {
  try {
    ReadHeader(file);
    ReadRecords(file);
    SumCells(file);
    for (View& view : views_) SumView(file, view);
    for (MetricFamily& family : metrics_.families) family.Sort();
    ReadReadings(file);
  } catch (const ReadError&) {
    Verify(file);  // the zeros of a file that was cut short look like damage
    throw;
  }
  Verify(file);
  identity_.has_only_readings = readings_ && family_indices_.empty();
  identity_.is_jvm = metrics_.is_from_agent = IsFromAgent(identity_, metrics_);
  if (metrics_.is_from_agent) {
    metrics_.polled_totals = PolledTotalsOf(metrics_);
    ApplyLimitations(metrics_);
  }
  if (file.Load(offsetof(Header, instance)) != identity_.instance)
    ThrowDamaged("it was overwritten");
}

// The writer of readings cuts off old generations, which lie after the records.
void SegmentReader::Verify(const FileView& file) const {
  file.Verify(readings_ ? used_ : file.size());
}

void SegmentReader::ReadHeader(FileView& file) {
  if (memcmp(file.data(), segment::kMagic.data(), std::min(file.size(), segment::kMagic.size())) !=
      0) {
    throw ReadError(ErrorKind::kForeign, "it is not a vmpulse segment");
  }
  file.Require(offsetof(Header, header_size));
  if (file.Copy<uint32_t>(offsetof(Header, byte_order)) != segment::kByteOrderMark) {
    throw ReadError(ErrorKind::kUnknownVersion, "the segment has another byte order");
  }
  if (const auto version = file.Copy<uint32_t>(offsetof(Header, version));
      version != segment::kVersion) {
    throw ReadError(ErrorKind::kUnknownVersion,
                    fmt::format("the segment has format version {}, and this vmpulse reads {}",
                                version, segment::kVersion));
  }
  file.Require(sizeof(Header));
  const auto header = file.Copy<Header>(0);
  if (parsed_ == 0) {
    parsed_ = header.header_size;
    std::string label;
    AppendLabel(label, "vm", IdentityOf(header).name);
    line_bytes_ = kBytesPerLine + label.size();
  } else if (header.instance != identity_.instance) {
    ThrowDamaged("it was overwritten");
  }
  identity_ = IdentityOf(header);

  used_ = file.Load(offsetof(Header, used), __ATOMIC_ACQUIRE);
  if (parsed_ < sizeof(Header) || parsed_ > used_ || used_ > segment::kMaxFileBytes ||
      (parsed_ | used_) % segment::kRecordAlignment != 0) {
    ThrowDamaged("its header gives an impossible size");
  }
  file.Require(used_);
}

void SegmentReader::ReadRecords(const FileView& file) {
  std::string copy;
  while (parsed_ < used_) {
    file.PassOver(parsed_);
    const auto [size, kind] = file.Copy<segment::RecordHeader>(parsed_);
    if (size == 0 || size % segment::kRecordAlignment != 0 || size > used_ - parsed_) {
      ThrowDamaged("a record has an impossible size");
    }
    if (kind == RecordKind::kCells) {
      ReadCells(file, size);
    } else if (kind == RecordKind::kFamily || kind == RecordKind::kSeries) {
      copy.assign(file.data() + parsed_, std::min<size_t>(size, kMaxDescriptorBytes));
      kind == RecordKind::kFamily ? ReadFamily(copy) : ReadSeries(copy);
    } else if (kind == RecordKind::kTable) {
      ReadTable({file.data() + parsed_, size});
    } else if (kind == RecordKind::kTableCopy) {
      ReadTableCopy(file, size);
    } else if (kind == RecordKind::kReadings) {
      ReadReadingsRecord(size);
    }
    parsed_ += size;
  }
}

void SegmentReader::ReadFamily(std::string_view record) {
  RecordCursor cursor(record);
  const auto family = cursor.Take<segment::FamilyRecord>();
  RequireAtMost(family_indices_.size() + 1, segment::kMaxFamilies, "families");
  ChargeBudget(kBytesPerFamily + record.size());
  std::optional<size_t>& index = family_indices_.emplace_back();
  if (cursor.ok() && !segment::IsKnown(family.type)) return;
  if (family.label_count > segment::kMaxLabels || family.bound_count > segment::kMaxBounds) {
    ThrowDamaged("a family has too many labels or bounds");
  }

  std::vector<double> bounds(family.bound_count);
  for (double& bound : bounds) bound = cursor.Take<double>();
  const std::string_view name = TakeText(cursor, segment::kMaxNameBytes, "bytes in a name");
  const std::string_view help = TakeText(cursor, segment::kMaxHelpBytes, "bytes of help");
  std::vector<std::string_view> labels(family.label_count);
  for (std::string_view& label : labels) {
    label = TakeText(cursor, segment::kMaxNameBytes, "bytes in a name");
  }
  if (!cursor.ok()) ThrowDamaged("a family's text does not fit");

  if (segment::IsValidFamilyName(name, family.type) && !segment::IsReservedFamilyName(name) &&
      segment::AreValidLabelNames(labels) && segment::AreValidBounds(bounds, family.type)) {
    index = metrics_.families.size();
    metrics_.families.emplace_back(name, help, family.type, labels, bounds);
  }
}

void SegmentReader::ReadSeries(std::string_view record) {
  RecordCursor cursor(record);
  const auto series = cursor.Take<segment::SeriesRecord>();
  if (!cursor.ok() || series.family >= family_indices_.size())
    ThrowDamaged("a series has no family");
  const std::optional<size_t> index = family_indices_[series.family];
  if (!index) {
    ++metrics_.invalid_series;
    return;
  }

  MetricFamily& family = metrics_.families[*index];
  std::array<std::string_view, segment::kMaxLabels> values;
  for (size_t i = 0; i < family.label_names().size(); ++i) {
    values.at(i) = TakeText(cursor, segment::kMaxValueBytes, "bytes in a label's value");
  }
  if (!cursor.ok()) ThrowDamaged("a series' labels do not fit");

  // Every cell has a place in the file, which bounds the memory that a small file can ask for.
  const size_t end = series.first_cell + family.cells_per_series();
  if (end > used_ / sizeof(uint64_t)) ThrowDamaged("a series has no cells");
  if (end > is_real_.size()) {
    ChargeBudget((end - is_real_.size()) * (sizeof(uint64_t) + 1));
    is_real_.resize(end);
  }
  is_real_[series.first_cell] = segment::FirstCellIsReal(family.type());
  AddSeries(family, values, series.first_cell);
}

void SegmentReader::AddSeries(MetricFamily& family, std::span<const std::string_view> values,
                              size_t first_cell) {
  const size_t memory_before = family.label_memory_bytes();
  family.Add(values, static_cast<uint32_t>(first_cell), series_count_++);
  const size_t label_bytes = family.label_memory_bytes() - memory_before;
  const size_t line = line_bytes_ + family.name().size() + family.series().back().labels.text_size;
  footprint_.text += line * family.samples_per_series();
  footprint_.longest_line = std::max(footprint_.longest_line, line);
  // Series may share cells in the file, but merging gives each its own.
  ChargeBudget(kBytesPerSeries + label_bytes + family.cells_per_series() * sizeof(uint64_t));
}

// Label names, escapes and tables can make a file far larger in memory than it is itself.
void SegmentReader::ChargeBudget(size_t bytes) {
  footprint_.kept += bytes;
  if (footprint_.kept > budget_bytes_) throw ReadError::NoMemory(budget_bytes_);
}

void SegmentReader::ReadCells(const FileView& file, size_t size) {
  if (size < sizeof(segment::CellsRecord)) ThrowDamaged("a record is too short");
  const auto record = file.Copy<segment::CellsRecord>(parsed_);
  if (record.cell_count > (size - sizeof record) / sizeof(uint64_t))
    ThrowDamaged("cells do not fit");
  ChargeBudget(sizeof(CellRange));
  ranges_.push_back({parsed_ + sizeof record, record.first_cell, record.cell_count});
}

void SegmentReader::ReadTable(std::string_view record) {
  RecordCursor cursor(record);
  const auto table = cursor.Take<segment::TableRecord>();
  if (!cursor.ok() || tables_.size() == segment::kMaxTables ||
      table.cell_count > segment::kMaxTableCells || table.view_count > segment::kMaxViews) {
    ThrowDamaged("a table is past the limits");
  }
  ChargeBudget(2 * record.size());
  for (uint32_t i = 0; i < table.view_count; ++i) {
    std::optional<TableView> view = TableView::Parse(cursor, table.cell_count);
    if (!view || view->family() >= family_indices_.size())
      ThrowDamaged("a table's labels do not fit");
    const std::optional<size_t> index = family_indices_[view->family()];
    if (!index || metrics_.families[*index].type() != Type::kCounter) {
      ++metrics_.invalid_series;
      continue;
    }
    const MetricFamily& declared = metrics_.families[*index];
    const std::vector<std::string_view> labels(declared.label_names().begin(),
                                               declared.label_names().end());
    if (view->label_count() != labels.size()) ThrowDamaged("a table's labels do not fit");
    ChargeBudget(kBytesPerFamily + declared.help().size() + labels.size() * segment::kMaxNameBytes);
    metrics_.families.push_back({declared.name(), declared.help(), declared.type(), labels});
    const auto place = std::ranges::upper_bound(views_, view->size(), {},
                                                [](const View& v) { return v.series.size(); });
    views_.insert(place, {*std::move(view), tables_.size(), metrics_.families.size() - 1});
  }
  tables_.push_back({table.cell_count, {}});
}

void SegmentReader::ReadTableCopy(const FileView& file, size_t size) {
  if (size < sizeof(segment::TableCopyRecord)) ThrowDamaged("a record is too short");
  const auto copy = file.Copy<segment::TableCopyRecord>(parsed_);
  if (copy.table >= tables_.size() || copy.cell_count != tables_[copy.table].cell_count ||
      copy.cell_count > (size - sizeof copy) / sizeof(uint64_t)) {
    ThrowDamaged("a copy does not fit its table");
  }
  ChargeBudget(sizeof(size_t));
  tables_[copy.table].copies.push_back(parsed_ + sizeof copy);
}

void SegmentReader::ReadReadingsRecord(size_t size) {
  if (size < sizeof(segment::ReadingsRecord)) ThrowDamaged("a record is too short");
  if (readings_) ThrowDamaged("there is a second record of readings");
  // The other half is for the next generation, which is parsed while this one is still kept.
  readings_.emplace(parsed_, budget_bytes_ / 2);
}

void SegmentReader::ReadReadings(const FileView& file) {
  if (!readings_) return;
  footprint_.kept -= readings_->kept_bytes();
  readings_->Read(file, used_);
  ChargeBudget(readings_->kept_bytes());
}

// The ranges are always added in the same order, so rounding cannot make a sum of doubles fall from
// one Read to the next.
void SegmentReader::SumCells(const FileView& file) {
  std::vector<uint64_t>& sums = metrics_.cells;
  sums.assign(is_real_.size(), 0);
  for (const CellRange& range : ranges_) {
    const size_t end = std::min(size_t{range.first_cell} + range.count, sums.size());
    size_t offset = range.offset;
    file.PassOver(offset);
    for (size_t cell = range.first_cell; cell < end; ++cell, offset += sizeof(uint64_t)) {
      const uint64_t value = file.Load(offset);
      if (value == 0) continue;
      if (is_real_[cell] == 0) {
        sums[cell] += value;
      } else {
        sums[cell] = std::bit_cast<uint64_t>(std::bit_cast<double>(sums[cell]) +
                                             std::bit_cast<double>(value));
      }
    }
  }
}

void SegmentReader::SumView(const FileView& file, View& view) {
  MetricFamily& family = metrics_.families[view.family];
  const auto first_cell = static_cast<uint32_t>(metrics_.cells.size());
  family.MoveCells(first_cell - std::exchange(view.first_cell, first_cell));
  for (const auto [number, count] : view.series.Sum(file, tables_[view.table].copies)) {
    if (metrics_.cells.size() - first_cell == family.series().size()) {
      AddSeries(family, view.series.ValuesOf(number), metrics_.cells.size());
    }
    metrics_.cells.push_back(count);
  }
}

void SegmentReader::ThrowDamaged(std::string_view what) const {
  throw ReadError(ErrorKind::kDamaged,
                  fmt::format("the segment is damaged at byte {}: {}", parsed_, what));
}

}  // namespace vmpulse
