#include "sources/segment_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "segment/rules.h"
#include "sources/problem.h"

namespace vmpulse {
namespace {

using segment::Header;
using segment::RecordKind;

// Rendered, so with label names and escapes, which can make it far larger than the file.
constexpr size_t kMaxLabelBytes = size_t{256} << 20;
constexpr size_t kMaxDescriptorBytes = size_t{64} << 10;

// Takes values off the front of a record. Past its end it gives zeros, and ok() turns false.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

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

void SegmentReader::Read(int fd) {
  FileView file(fd, segment::kMaxFileBytes);
  Read(file);
}

void SegmentReader::Read(FileView& file) {
  try {
    ReadHeader(file);
    ReadRecords(file);
    SumCells(file);
  } catch (const Unreadable&) {
    file.Verify();  // the zeros of a file that was cut short look like damage
    throw;
  }
  file.Verify();
  if (file.Load(offsetof(Header, instance)) != identity_.instance) Damaged("it was overwritten");
}

void SegmentReader::ReadHeader(FileView& file) {
  if (memcmp(file.data(), segment::kMagic.data(), std::min(file.size(), segment::kMagic.size())) !=
      0) {
    throw Unreadable(Fault::kForeign, "it is not a vmpulse segment");
  }
  file.Require(offsetof(Header, header_size));
  if (file.Copy<uint32_t>(offsetof(Header, byte_order)) != segment::kByteOrderMark) {
    throw Unreadable(Fault::kUnknownVersion, "the segment has another byte order");
  }
  if (const auto version = file.Copy<uint32_t>(offsetof(Header, version));
      version != segment::kVersion) {
    throw Unreadable(Fault::kUnknownVersion,
                     fmt::format("the segment has format version {}, and this vmpulse reads {}",
                                 version, segment::kVersion));
  }
  file.Require(sizeof(Header));
  const auto header = file.Copy<Header>(0);
  if (parsed_ == 0) {
    parsed_ = header.header_size;
  } else if (header.instance != identity_.instance) {
    Damaged("it was overwritten");
  }
  identity_ = IdentityOf(header);

  used_ = file.Load(offsetof(Header, used), __ATOMIC_ACQUIRE);
  if (parsed_ < sizeof(Header) || parsed_ > used_ || used_ > segment::kMaxFileBytes ||
      (parsed_ | used_) % segment::kRecordAlignment != 0) {
    Damaged("its header gives an impossible size");
  }
  file.Require(used_);
}

void SegmentReader::ReadRecords(const FileView& file) {
  std::string copy;
  while (parsed_ < used_) {
    const auto [size, kind] = file.Copy<segment::RecordHeader>(parsed_);
    if (size == 0 || size % segment::kRecordAlignment != 0 || size > used_ - parsed_) {
      Damaged("a record has an impossible size");
    }
    if (kind == RecordKind::kCells) {
      ReadCells(file, size);
    } else if (kind == RecordKind::kFamily || kind == RecordKind::kSeries) {
      copy.assign(file.data() + parsed_, std::min<size_t>(size, kMaxDescriptorBytes));
      kind == RecordKind::kFamily ? ReadFamily(copy) : ReadSeries(copy);
    }
    parsed_ += size;
  }
  for (MetricFamily& family : metrics_.families) family.Sort();
}

void SegmentReader::ReadFamily(std::string_view record) {
  Cursor cursor(record);
  const auto family = cursor.Take<segment::FamilyRecord>();
  if (family_indices_.size() == segment::kMaxFamilies) Damaged("it has too many families");
  std::optional<size_t>& index = family_indices_.emplace_back();
  if (cursor.ok() && !segment::IsKnown(family.type)) return;
  if (family.label_count > segment::kMaxLabels || family.bound_count > segment::kMaxBounds) {
    Damaged("a family has too many labels or bounds");
  }

  std::vector<double> bounds(family.bound_count);
  for (double& bound : bounds) bound = cursor.Take<double>();
  const std::string_view name = cursor.TakeString(segment::kMaxNameBytes);
  const std::string_view help = cursor.TakeString(segment::kMaxHelpBytes);
  std::vector<std::string_view> labels(family.label_count);
  for (std::string_view& label : labels) label = cursor.TakeString(segment::kMaxNameBytes);
  if (!cursor.ok()) Damaged("a family's text does not fit");

  if (segment::IsValidFamilyName(name, family.type) && !segment::IsReservedFamilyName(name) &&
      segment::AreValidLabelNames(labels) && segment::AreValidBounds(bounds, family.type)) {
    index = metrics_.families.size();
    metrics_.families.emplace_back(name, help, family.type, labels, bounds);
  }
}

void SegmentReader::ReadSeries(std::string_view record) {
  Cursor cursor(record);
  const auto series = cursor.Take<segment::SeriesRecord>();
  if (!cursor.ok() || series.family >= family_indices_.size()) Damaged("a series has no family");
  const std::optional<size_t> index = family_indices_[series.family];
  if (!index) {
    ++metrics_.invalid_series;
    return;
  }

  MetricFamily& family = metrics_.families[*index];
  std::array<std::string_view, segment::kMaxLabels> values;
  for (size_t i = 0; i < family.label_names().size(); ++i) {
    values.at(i) = cursor.TakeString(segment::kMaxValueBytes);
  }
  if (!cursor.ok()) Damaged("a series' labels do not fit");

  // Every cell has a place in the file, which bounds the memory that a small file can ask for.
  const size_t end = series.first_cell + family.cells_per_series();
  if (end > used_ / sizeof(uint64_t)) Damaged("a series has no cells");
  if (end > is_real_.size()) is_real_.resize(end);
  is_real_[series.first_cell] = segment::FirstCellIsReal(family.type());

  const size_t bytes_before = family.label_bytes();
  family.Add(values, series.first_cell, series_count_++);
  label_bytes_ += family.label_bytes() - bytes_before;
  if (label_bytes_ > kMaxLabelBytes) {
    throw Unreadable(Fault::kTooLarge, fmt::format("its labels take more than the limit of {} MiB",
                                                   kMaxLabelBytes >> 20));
  }
}

void SegmentReader::ReadCells(const FileView& file, size_t size) {
  if (size < sizeof(segment::CellsRecord)) Damaged("a record is too short");
  const auto record = file.Copy<segment::CellsRecord>(parsed_);
  if (record.cell_count > (size - sizeof record) / sizeof(uint64_t)) Damaged("cells do not fit");
  ranges_.push_back({parsed_ + sizeof record, record.first_cell, record.cell_count});
}

// The order of the ranges is fixed, so even a sum of doubles cannot fall from one Read to the next.
void SegmentReader::SumCells(const FileView& file) {
  std::vector<uint64_t>& sums = metrics_.cells;
  sums.assign(is_real_.size(), 0);
  for (const CellRange& range : ranges_) {
    const size_t end = std::min(size_t{range.first_cell} + range.count, sums.size());
    size_t offset = range.offset;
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

void SegmentReader::Damaged(std::string_view what) const {
  throw Unreadable(Fault::kDamaged,
                   fmt::format("the segment is damaged at byte {}: {}", parsed_, what));
}

}  // namespace vmpulse
