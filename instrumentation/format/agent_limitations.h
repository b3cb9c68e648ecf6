// What the JVM agent gives up so as not to harm a JVM. The agent sets vmpulse_agent_limitation, and
// the exporter then explains it and leaves out the families that would stand still.
#ifndef VMPULSE_FORMAT_AGENT_LIMITATIONS_H_
#define VMPULSE_FORMAT_AGENT_LIMITATIONS_H_

#include <array>
#include <span>

#include "format/catalog.h"

namespace vmpulse::jvm {

struct Limitation {
  const char* name;  // The value of the label `name`.
  std::span<const vmpulse_family_spec* const> absent_families;
  const char* explanation;  // It follows the VM's name and a colon.
};

namespace limitation {

inline constexpr std::array kMonitorDurations = {
    &catalog::vmpulse_monitor_contention_duration_seconds};
inline constexpr Limitation sampled_waits{
    "sampled_waits", kMonitorDurations,
    "it has virtual threads, which exact counting would slow down and keep alive. So waits for "
    "monitors, and the waits of virtual threads, are estimated from samples. Their counts leave "
    "out short waits, and the histogram of their durations is absent. The holder of a monitor "
    "that blocks a virtual thread is inferred from the code, and after an attach its class is "
    "unknown. The agent's option virtual_threads=exact counts "
    "each wait."};

inline constexpr std::array kAllocation = {&catalog::vmpulse_estimated_allocated_bytes_total,
                                           &catalog::vmpulse_estimated_allocated_objects_total,
                                           &catalog::vmpulse_estimated_site_allocated_bytes_total,
                                           &catalog::vmpulse_estimated_live_bytes};
inline constexpr Limitation no_allocation_samples{
    "no_allocation_samples", kAllocation,
    "allocation by class and by site is absent, and so is the live heap, because before JDK 25 "
    "their samples would keep every virtual thread alive. The agent's option virtual_threads=exact "
    "takes them all the same."};

inline constexpr Limitation no_class_loaders{
    "no_class_loaders",
    {},
    "class loaders are not counted, because before JDK 25 that would keep every virtual thread "
    "alive. The agent's option virtual_threads=exact counts them all the same."};

inline constexpr Limitation untracked_virtual_threads{
    "untracked_virtual_threads",
    {},
    "the waits of virtual threads that no executor started are left out, because it runs with "
    "-Djdk.trackAllThreads=false."};

inline constexpr Limitation no_mbean_server{
    "no_mbean_server",
    {},
    "no MBeans are read, because the application has not created the platform MBean server. Spring "
    "Boot needs spring.jmx.enabled=true. For the JDK's own beans, the agent's option "
    "mbeans_server=create creates it."};

}  // namespace limitation

inline constexpr std::array kLimitations = {
    limitation::sampled_waits, limitation::no_allocation_samples, limitation::no_class_loaders,
    limitation::untracked_virtual_threads, limitation::no_mbean_server};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_FORMAT_AGENT_LIMITATIONS_H_
