// Builds a MetricSet from numbers that the exporter worked out itself.
#ifndef VMPULSE_MODEL_METRIC_BUILDER_H_
#define VMPULSE_MODEL_METRIC_BUILDER_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <optional>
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

 private:
  void Add(const vmpulse_family_spec& spec, const LabelValues& labels, Numbers numbers);

  MetricSet set_;
  std::vector<const vmpulse_family_spec*> specs_;
  uint32_t series_count_ = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_METRIC_BUILDER_H_
