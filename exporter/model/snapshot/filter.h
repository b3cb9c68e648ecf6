#ifndef VMPULSE_MODEL_SNAPSHOT_FILTER_H_
#define VMPULSE_MODEL_SNAPSHOT_FILTER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "model/labels.h"

namespace vmpulse {

// Decides which VMs and families go into a snapshot, and under what names. By default it lets
// everything through unchanged.
struct SnapshotFilter {
  std::function<std::string(const std::string&)> rename_vm = std::identity();
  std::function<bool(std::string_view)> accepts_vm = AcceptAny;  // is given the new name
  std::function<bool(std::string_view)> accepts_family = AcceptAny;
  size_t series_limit = SIZE_MAX;       // for each VM
  Labels constant_labels;               // added to every series
  size_t room_for_readings = SIZE_MAX;  // in bytes of text, for all VMs together

  // Serves each VM's bare process_* families, and hides those gauges of a dead VM that jmx_exporter
  // would have served while it lived.
  bool like_jmx_exporter = false;

  // For a server's snapshots, when the server started, in seconds since the Unix epoch. Prometheus
  // compares one scrape with the next, so these snapshots leave out totals that are out of date.
  std::optional<double> serving_since;

  static bool AcceptAny(std::string_view /*name*/) { return true; }
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_FILTER_H_
