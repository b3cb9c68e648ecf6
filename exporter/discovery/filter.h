#ifndef VMPULSE_DISCOVERY_FILTER_H_
#define VMPULSE_DISCOVERY_FILTER_H_

#include <string>
#include <string_view>

#include "config/settings.h"
#include "model/snapshot/filter.h"

namespace vmpulse {

// Returns the filter that the configuration asks for. It borrows the settings.
inline SnapshotFilter FilterOf(const config::Settings& settings) {
  return {.rename_vm = [&settings](const std::string& name) { return settings.vms.Rename(name); },
          .accepts_vm =
              [&settings](std::string_view name) { return settings.vms.filter.Accepts(name); },
          .accepts_family =
              [&settings](std::string_view name) { return settings.families.Accepts(name); },
          .series_limit = settings.vms.series_limit,
          .constant_labels = settings.labels,
          .like_jmx_exporter = settings.like_jmx_exporter};
}

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_FILTER_H_
