// The families, series and numbers that one source gave.
#ifndef VMPULSE_MODEL_METRIC_SET_H_
#define VMPULSE_MODEL_METRIC_SET_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/layout.h"

namespace vmpulse {

using segment::Type;

// Appends `name="value",` made valid from any bytes. An empty value is no label to Prometheus, so
// it adds nothing.
void AppendLabel(std::string& out, std::string_view name, std::string_view value);

// What the exposition formats call a type. Families of one name must agree on it.
std::string_view TypeName(Type type);

struct Series {
  uint32_t labels_begin;
  uint32_t labels_size;
  uint32_t first_cell;
  uint32_t ordinal;  // counts a source's series in the order in which they appeared
};

// Labels are rendered once, when a series is added, and sorted by name. So a scrape only copies
// them, and two series are the same exactly if their label text is.
class MetricFamily {
 public:
  // The name, label names and bounds must be valid. The help may hold any bytes.
  MetricFamily(std::string_view name, std::string_view help, Type type,
               std::span<const std::string_view> label_names, std::span<const double> bounds = {});

  // Takes the values in the order of the declaration.
  void Add(std::span<const std::string_view> values, uint32_t first_cell, uint32_t ordinal);
  void AddRendered(std::string_view labels, uint32_t first_cell, uint32_t ordinal);

  // For when the cells of all its series have moved up by `distance`.
  void MoveCells(uint32_t distance);

  // Brings what was added into label order.
  void Sort();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& help() const { return help_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] const std::vector<std::string>& label_names() const { return label_names_; }
  [[nodiscard]] const std::vector<double>& bounds() const { return bounds_; }
  [[nodiscard]] const std::vector<Series>& series() const { return series_; }
  [[nodiscard]] bool has_duplicates() const { return has_duplicates_; }
  [[nodiscard]] size_t label_bytes() const { return label_text_.size(); }

  [[nodiscard]] std::string_view LabelsOf(const Series& series) const {
    return {label_text_.data() + series.labels_begin, series.labels_size};
  }
  [[nodiscard]] size_t cells_per_series() const {
    return segment::CellsPerSeries(type_, bounds_.size());
  }
  // How many series Prometheus stores for one of ours.
  [[nodiscard]] size_t samples_per_series() const {
    return cells_per_series() + (type_ == Type::kHistogram ? 1 : 0);
  }

 private:
  std::string name_;
  std::string help_;
  Type type_;
  std::vector<std::string> label_names_;
  std::vector<size_t> label_order_;
  std::vector<double> bounds_;
  std::vector<Series> series_;
  std::string label_text_;
  size_t sorted_ = 0;
  bool has_duplicates_ = false;
};

struct MetricSet {
  std::vector<MetricFamily> families;
  std::vector<uint64_t> cells;  // encoded as in a segment, and already summed
  size_t invalid_series = 0;    // left out because their family breaks the rules
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_METRIC_SET_H_
