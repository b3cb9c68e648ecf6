// Reads the hsperfdata file that every HotSpot JVM keeps by default.
#ifndef VMPULSE_SOURCES_HOTSPOT_PERFDATA_READER_H_
#define VMPULSE_SOURCES_HOTSPOT_PERFDATA_READER_H_

#include <cstdint>

#include "sources/hotspot/perf_counters.h"
#include "sources/reader.h"

namespace vmpulse::hotspot {

class PerfDataReader : public Reader {
 public:
  // The process id is only in the file's name. 0 if it is not known.
  explicit PerfDataReader(uint32_t pid) { identity_.pid = pid; }

  void Read(int fd) override;
  void Read(FileView& file);

 private:
  void ReadIdentity(const PerfCounters& counters);

  PerfIndex index_;
};

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_SOURCES_HOTSPOT_PERFDATA_READER_H_
