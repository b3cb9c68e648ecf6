// The families that the exporter and the agent both make from a VM's control group.
#ifndef VMPULSE_FORMAT_CONTAINER_FAMILIES_H_
#define VMPULSE_FORMAT_CONTAINER_FAMILIES_H_

#include <array>
#include <optional>

#include "common/control_groups.h"
#include "format/catalog.h"

namespace vmpulse {

struct ContainerFamily {
  const vmpulse_family_spec* family;
  std::optional<double> ContainerUsage::* figure;
};

inline constexpr auto kContainerFamilies = std::to_array<ContainerFamily>({
    {&catalog::vmpulse_container_cpu_limit_cores, &ContainerUsage::cpu_limit_cores},
    {&catalog::vmpulse_container_cpu_throttled_seconds_total, &ContainerUsage::throttled_seconds},
    {&catalog::vmpulse_container_memory_limit_bytes, &ContainerUsage::memory_limit_bytes},
    {&catalog::vmpulse_container_memory_used_bytes, &ContainerUsage::memory_used_bytes},
});

}  // namespace vmpulse

#endif  // VMPULSE_FORMAT_CONTAINER_FAMILIES_H_
