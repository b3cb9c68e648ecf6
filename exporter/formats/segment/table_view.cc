#include "formats/segment/table_view.h"

#include <algorithm>
#include <utility>

namespace vmpulse {

std::optional<TableView> TableView::Parse(RecordCursor& cursor, uint32_t cell_count) {
  TableView view;
  view.header_ = cursor.Take<segment::ViewHeader>();
  view.cell_count_ = cell_count;
  if (view.header_.label_count > segment::kMaxLabels || view.header_.first_cell >= cell_count) {
    return std::nullopt;
  }
  view.axes_.resize(view.header_.label_count);
  for (Axis& axis : view.axes_) {
    const auto count = cursor.Take<segment::ValueCount>();
    view.size_ *= count;
    if (count == 0 || view.size_ > cell_count - view.header_.first_cell) return std::nullopt;
    for (uint32_t i = 0; i < count && cursor.ok(); ++i) {
      axis.text += cursor.TakeString(segment::kMaxValueBytes);
      axis.bounds.push_back(static_cast<uint32_t>(axis.text.size()));
    }
  }
  return cursor.ok() ? std::optional(std::move(view)) : std::nullopt;
}

std::span<const TableView::Counted> TableView::Sum(const FileView& file,
                                                   std::span<const size_t> copies) {
  if (copies.empty()) return counted_;
  std::vector<uint64_t> sums(size_);
  for (const size_t copy : copies) {
    for (size_t first = header_.first_cell; first < cell_count_; first += size_) {
      const size_t count = std::min(size_, cell_count_ - first);
      for (size_t i = 0; i < count; ++i)
        sums[i] += file.Load(copy + (first + i) * sizeof(uint64_t));
    }
  }
  for (Counted& series : counted_) series.count = std::exchange(sums[series.number], 0);
  for (uint32_t number = 0; number < size_; ++number) {
    if (sums[number] != 0) counted_.push_back({number, sums[number]});
  }
  return counted_;
}

TableView::Values TableView::ValuesOf(uint32_t number) const {
  Values values;
  size_t rest = number;
  for (size_t i = axes_.size(); i-- > 0;) {
    const auto& [text, bounds] = axes_[i];
    const size_t position = rest % (bounds.size() - 1);
    rest /= bounds.size() - 1;
    values.at(i) =
        std::string_view(text).substr(bounds[position], bounds[position + 1] - bounds[position]);
  }
  return values;
}

}  // namespace vmpulse
