#include "formats/process_metrics.h"

#include "format/container_families.h"
#include "format/vocabulary.h"
#include "procfs/usage.h"

namespace vmpulse {

MetricBuilder ReadProcessMetrics(const Process& process, const Process::Stat& stat,
                                 const ContainerUsage& container) {
  const ProcessUsage usage = ReadUsage(process, stat);
  MetricBuilder out;
  out.PutReal(vocabulary::vmpulse_process_cpu_seconds_total, usage.cpu_seconds);
  out.Put(vocabulary::vmpulse_process_resident_memory_bytes, usage.resident_bytes);
  out.Put(vocabulary::vmpulse_process_anonymous_memory_bytes, usage.anonymous_bytes);
  out.Put(vocabulary::vmpulse_process_virtual_memory_bytes, usage.virtual_bytes);
  out.Put(vocabulary::vmpulse_process_major_page_faults_total, stat.major_faults);
  out.Put(vocabulary::vmpulse_process_threads, stat.threads);
  out.Put(vocabulary::vmpulse_process_open_fds, usage.open_fds);
  out.Put(vocabulary::vmpulse_process_max_fds, ReadDescriptorLimit(process));
  for (const auto& [family, figure] : kContainerFamilies) out.PutReal(*family, container.*figure);
  return out;
}

}  // namespace vmpulse
