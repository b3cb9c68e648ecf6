// Builds a MetricSet from numbers that the exporter worked out itself.
#ifndef VMPULSE_MODEL_METRIC_BUILDER_H_
#define VMPULSE_MODEL_METRIC_BUILDER_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "model/metric_set.h"

namespace vmpulse {

// A number that is missing adds no series. A declaration is known by its address.
class MetricBuilder {
 public:
  using Values = std::vector<std::string_view>;

  // For any type with one value. An integer counter stays exact.
  void Put(const vmpulse_family_spec& spec, std::optional<int64_t> number,
           const Values& values = {});
  void PutReal(const vmpulse_family_spec& spec, std::optional<double> number,
               const Values& values = {});
  void PutSummary(const vmpulse_family_spec& spec, std::optional<int64_t> count,
                  std::optional<double> sum, const Values& values);

  MetricSet Finish() &&;

 private:
  void Add(const vmpulse_family_spec& spec, const Values& values,
           std::initializer_list<uint64_t> cells);

  MetricSet set_;
  std::vector<const vmpulse_family_spec*> specs_;
  uint32_t series_count_ = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_METRIC_BUILDER_H_
