// A snapshot as plain structs, for <vmpulse/collectable.hpp>.
#ifndef VMPULSE_EMBED_READING_H_
#define VMPULSE_EMBED_READING_H_

#include <vmpulse/detail/reading.h>

#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/snapshot.h"

namespace vmpulse::embed {

// It has the series that WriteExposition would write, and owns all that it points to.
class Reading : public vmpulse_reading_v1 {
 public:
  explicit Reading(const Snapshot& snapshot);

 private:
  std::optional<vmpulse_read_series_v1> Values(const MetricFamily& family, const uint64_t* cells);
  void AddLabels(std::string_view rendered, std::vector<vmpulse_read_label_v1>& labels);
  const char* KeepText(std::string_view text);

  template <typename T>
  const T* Keep(const std::vector<T>& items);

  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace vmpulse::embed

#endif  // VMPULSE_EMBED_READING_H_
