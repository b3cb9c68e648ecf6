#include "model/metric_set.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/printable.h"
#include "common/text.h"
#include "model/documented.h"

namespace vmpulse {

std::string_view TypeName(Type type) {
  switch (type) {
    case Type::kCounter:
    case Type::kFractionalCounter:
      return "counter";
    case Type::kHistogram:
      return "histogram";
    case Type::kSummary:
      return "summary";
    case Type::kInfo:
      return "info";
    default:
      return "gauge";
  }
}

MetricFamily::MetricFamily(std::string_view name, std::string_view help, Type type,
                           std::span<const std::string_view> label_names,
                           std::span<const double> bounds)
    : name_(name),
      help_(Printable(Trim(help), Whitespace::kKeep)),
      type_(type),
      label_names_(label_names.begin(), label_names.end()),
      label_order_(label_names.size()),
      bounds_(bounds.begin(), bounds.end()) {
  std::iota(label_order_.begin(), label_order_.end(), 0);
  std::ranges::sort(label_order_, {}, [label_names](size_t i) { return label_names[i]; });
  const auto documented = DocumentedFamilies().find(name);
  is_documented_ =
      documented != DocumentedFamilies().end() && TypeName(documented->second) == TypeName(type);
}

void MetricFamily::Add(std::span<const std::string_view> values, uint32_t first_cell,
                       uint32_t ordinal) {
  std::array<Label, segment::kMaxLabels> labels;
  size_t count = 0;
  for (const size_t i : label_order_) labels.at(count++) = {label_names_[i], values[i]};
  Append({labels_.Add(std::span(labels).first(count)), first_cell, ordinal});
}

void MetricFamily::Add(LabelsView labels, uint32_t first_cell, uint32_t ordinal) {
  Append({labels_.Add(labels), first_cell, ordinal});
}

void MetricFamily::Append(const Series& series) {
  series_.push_back(series);
  label_text_bytes_ += series.labels.text_size;
}

void MetricFamily::MoveCells(uint32_t distance) {
  if (distance == 0) return;
  for (Series& series : series_) series.first_cell += distance;
}

void MetricFamily::Sort() {
  if (sorted_ == series_.size()) return;
  const auto labels = [this](const Series& series) { return LabelsOf(series).text(); };
  const auto middle = series_.begin() + static_cast<std::ptrdiff_t>(sorted_);
  std::ranges::sort(middle, series_.end(), {}, labels);
  std::ranges::inplace_merge(series_, middle, {}, labels);
  sorted_ = series_.size();
  has_duplicates_ = std::ranges::adjacent_find(series_, {}, labels) != series_.end();
}

}  // namespace vmpulse
