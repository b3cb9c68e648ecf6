// A snapshot as plain structs, for <vmpulse/collectable.hpp>.
#ifndef VMPULSE_EMBED_READING_H_
#define VMPULSE_EMBED_READING_H_

#include <vmpulse/detail/reading.h>

#include <memory_resource>
#include <string_view>
#include <vector>

#include "model/snapshot/snapshot.h"

namespace vmpulse::embed {

// It has the series that WriteExposition would write, and owns all that it points to.
class Reading : public vmpulse_reading_v1 {
 public:
  explicit Reading(const Snapshot& snapshot);

 private:
  vmpulse_read_series_v1 SeriesWith(const MetricFamily& family, const Value& value);
  void AddLabels(LabelsView from, std::vector<vmpulse_read_label_v1>& labels);

  // These copy their arguments into memory that lasts as long as this object.
  const char* KeepText(std::string_view text);
  template <typename T>
  const T* Keep(const std::vector<T>& items);

  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace vmpulse::embed

#endif  // VMPULSE_EMBED_READING_H_
