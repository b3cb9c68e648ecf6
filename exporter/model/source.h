#ifndef VMPULSE_MODEL_SOURCE_H_
#define VMPULSE_MODEL_SOURCE_H_

#include <string_view>

namespace vmpulse {

// Where some of a VM's metrics come from: /proc, or a file of one format. Each source is one
// constant, and is compared by its address.
struct Source {
  std::string_view name;         // the value of the label `source`
  std::string_view description;  // what a message calls it, as in "a segment is left out"

  // If two sources give the same series of one VM, the one with the higher priority is served.
  // Counters, histograms and summaries go by the first, and gauges, maxima and infos by the second.
  int counter_priority;
  int gauge_priority;
};

// It wins over every file, since it is read at each scrape.
inline constexpr Source kProcSource{"proc", "/proc", 100, 100};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SOURCE_H_
