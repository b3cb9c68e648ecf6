// One process, with all that its sources say about it.
#ifndef VMPULSE_MODEL_VM_H_
#define VMPULSE_MODEL_VM_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/metric_set.h"
#include "model/readings.h"
#include "model/source.h"

namespace vmpulse {

// If two VMs have the same labels, the one that comes first in this order is served.
enum class Liveness { kAlive, kUnknown, kDead };
inline constexpr std::array<std::string_view, 3> kLivenessNames = {"up", "unknown", "down"};

struct Vm {
  // The metrics from one file, or from /proc.
  struct Part {
    const Source* source;
    const MetricSet* metrics;  // borrowed from the reader, until it reads again
    uint64_t instance = 0;     // the same for a file and its copies
  };

  [[nodiscard]] bool HasAgent() const {
    return std::ranges::any_of(parts, [](const Part& part) { return part.metrics->is_from_agent; });
  }

  // `now` is in seconds since the Unix epoch. A dead VM has no uptime.
  [[nodiscard]] std::optional<double> UptimeAt(double now) const {
    if (liveness == Liveness::kDead || start_time <= 0) return std::nullopt;
    return std::max(0.0, now - start_time);
  }

  std::string name;
  std::string pid;
  std::string container_id;
  std::vector<std::string> files;
  std::vector<Part> parts;
  const Readings* readings = nullptr;  // borrowed like the parts; null if it has none

  Liveness liveness = Liveness::kUnknown;
  std::string why_unknown;         // if the liveness is unknown
  std::optional<bool> clean_exit;  // if the VM is dead, and its files tell how it ended
  bool was_found_dead = false;     // this process has never seen it alive
  double start_time = 0;           // in seconds since the Unix epoch

  // Lower for a VM that the exporter found earlier. Unlike a start time, a file cannot forge it.
  uint64_t discovery_order = 0;

  bool is_jvm = false;
  bool is_stopped = false;         // by a signal or a debugger
  std::optional<int> visible_pid;  // its id in this process's /proc, which `pid` need not be
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_VM_H_
