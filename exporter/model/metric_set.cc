#include "model/metric_set.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/printable.h"
#include "common/text.h"

namespace vmpulse {

void AppendLabel(std::string& out, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  out.append(name).append("=\"");
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(value, is_plain)) {
    out.append(value);
  } else {
    AppendEscaped(out, Printable(value, Whitespace::kKeep));
  }
  out.append("\",");
}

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
}

void MetricFamily::Add(std::span<const std::string_view> values, uint32_t first_cell,
                       uint32_t ordinal) {
  const size_t begin = label_text_.size();
  for (const size_t i : label_order_) AppendLabel(label_text_, label_names_[i], values[i]);
  series_.push_back({static_cast<uint32_t>(begin),
                     static_cast<uint32_t>(label_text_.size() - begin), first_cell, ordinal});
}

void MetricFamily::AddRendered(std::string_view labels, uint32_t first_cell, uint32_t ordinal) {
  series_.push_back({static_cast<uint32_t>(label_text_.size()),
                     static_cast<uint32_t>(labels.size()), first_cell, ordinal});
  label_text_.append(labels);
}

void MetricFamily::MoveCells(uint32_t distance) {
  if (distance == 0) return;
  for (Series& series : series_) series.first_cell += distance;
}

void MetricFamily::Sort() {
  if (sorted_ == series_.size()) return;
  const auto labels = [this](const Series& series) { return LabelsOf(series); };
  const auto middle = series_.begin() + static_cast<std::ptrdiff_t>(sorted_);
  std::ranges::sort(middle, series_.end(), {}, labels);
  std::ranges::inplace_merge(series_, middle, {}, labels);
  sorted_ = series_.size();
  has_duplicates_ = std::ranges::adjacent_find(series_, {}, labels) != series_.end();
}

}  // namespace vmpulse
