// The families, series and values that one source gave for one VM.
#ifndef VMPULSE_MODEL_METRIC_SET_H_
#define VMPULSE_MODEL_METRIC_SET_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/layout.h"
#include "model/labels.h"
#include "model/value.h"

namespace vmpulse {

// Returns what the exposition formats call a type. Families of one name must agree on it.
std::string_view TypeName(Type type);

struct Series {
  LabelStore::Position labels;
  uint32_t first_cell;  // in the MetricSet
  uint32_t ordinal;     // numbers a source's series in the order in which they appeared
};

// A series' labels are sorted by name, so two series are the same exactly if their label text is.
class MetricFamily {
 public:
  // The name, label names and bounds must be valid. The help may hold any bytes.
  MetricFamily(std::string_view name, std::string_view help, Type type,
               std::span<const std::string_view> label_names, std::span<const double> bounds = {});

  // Adds a series, given its label values in the order of label_names().
  void Add(std::span<const std::string_view> values, uint32_t first_cell, uint32_t ordinal);
  // Adds a series that has the labels of a series of another family.
  void Add(LabelsView labels, uint32_t first_cell, uint32_t ordinal);

  // Call this when the cells of all the series have moved up by `distance`.
  void MoveCells(uint32_t distance);

  // Sorts the series by their labels. Call it after adding some.
  void Sort();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& help() const { return help_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] const std::vector<std::string>& label_names() const { return label_names_; }
  [[nodiscard]] const std::vector<double>& bounds() const { return bounds_; }
  [[nodiscard]] const std::vector<Series>& series() const { return series_; }
  [[nodiscard]] bool is_documented() const { return is_documented_; }
  [[nodiscard]] bool has_duplicates() const { return has_duplicates_; }

  // The size of all the series' label text, and the memory that their labels take.
  [[nodiscard]] size_t label_text_bytes() const { return label_text_bytes_; }
  [[nodiscard]] size_t label_memory_bytes() const { return labels_.bytes(); }

  [[nodiscard]] LabelsView LabelsOf(const Series& series) const {
    return labels_.At(series.labels);
  }

  [[nodiscard]] size_t cells_per_series() const {
    return segment::CellsPerSeries(type_, bounds_.size());
  }
  // How many series Prometheus stores for one of ours: it counts each bucket, the sum and the
  // count.
  [[nodiscard]] size_t samples_per_series() const {
    return cells_per_series() + (type_ == Type::kHistogram ? 1 : 0);
  }

 private:
  void Append(const Series& series);

  std::string name_;
  std::string help_;
  Type type_;
  std::vector<std::string> label_names_;
  std::vector<size_t> label_order_;  // the positions in label_names_, sorted by name
  std::vector<double> bounds_;
  std::vector<Series> series_;
  LabelStore labels_;
  size_t label_text_bytes_ = 0;
  size_t sorted_ = 0;  // how many of the series are in order
  bool has_duplicates_ = false;
  bool is_documented_ = false;  // by its name and TypeName
};

// A family whose totals the JVM or the kernel keeps, and that the agent copies at each poll.
struct PolledTotal {
  std::string_view family;
  bool is_still_polled;  // false once its probe has been switched off
};

struct MetricSet {
  [[nodiscard]] Value ValueOf(const MetricFamily& family, const Series& series) const {
    return DecodeValue(family.type(), {&cells[series.first_cell], family.cells_per_series()});
  }

  std::vector<MetricFamily> families;
  std::vector<uint64_t> cells;  // already summed over the VM's threads; read them with ValueOf
  size_t invalid_series = 0;    // those left out because their family breaks the naming rules
  // They tell a person which numbers the source had to estimate or leave out, and why.
  std::vector<std::string> warnings;
  // The source has stopped counting these families, so no output may have its series of them.
  std::vector<std::string_view> absent_families;
  bool is_from_agent = false;
  std::vector<PolledTotal> polled_totals;
  std::string built_from;  // the list of series from which a MetricBuilder made the families
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_METRIC_SET_H_
