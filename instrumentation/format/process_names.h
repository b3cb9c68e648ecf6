// The names under which Prometheus' Java client, and so jmx_exporter, serves the figures of its
// process. The exporter can serve each VM's figures under them, so no reading may have one.
#ifndef VMPULSE_FORMAT_PROCESS_NAMES_H_
#define VMPULSE_FORMAT_PROCESS_NAMES_H_

#include <array>
#include <string_view>

namespace vmpulse::segment {

inline constexpr std::array kBareProcessNames = std::to_array<std::string_view>({
    "process_cpu_seconds_total",
    "process_max_fds",
    "process_open_fds",
    "process_resident_memory_bytes",
    "process_start_time_seconds",
    "process_virtual_memory_bytes",
});

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_PROCESS_NAMES_H_
