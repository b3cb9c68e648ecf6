// Builds a MetricSet from numbers that the exporter worked out itself.
#ifndef VMPULSE_MODEL_METRIC_BUILDER_H_
#define VMPULSE_MODEL_METRIC_BUILDER_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/metric_set.h"

namespace vmpulse {

// Each call adds one series, or none if the number is missing. Families are told apart by the
// addresses of their declarations.
class MetricBuilder {
 public:
  using LabelValues = std::vector<std::string_view>;

  // These two are for any type with a single number. Put keeps an integer counter exact.
  void Put(const vmpulse_family_spec& spec, std::optional<int64_t> number,
           const LabelValues& labels = {});
  void PutReal(const vmpulse_family_spec& spec, std::optional<double> number,
               const LabelValues& labels = {});
  void PutSummary(const vmpulse_family_spec& spec, std::optional<int64_t> count,
                  std::optional<double> sum, const LabelValues& labels);

  MetricSet Finish() &&;

  // Gives `set` these families and values. If an earlier builder has given it the same series, only
  // the values are replaced, which is far cheaper.
  void Update(MetricSet& set) &&;

 private:
  void Add(const vmpulse_family_spec& spec, const LabelValues& labels, Numbers numbers);

  [[nodiscard]] std::vector<MetricFamily> MakeFamilies() const;

  // For each series, the address of its family's declaration, and then the size and the text of
  // each label's value.
  std::string series_;
  std::vector<uint64_t> cells_;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_METRIC_BUILDER_H_
