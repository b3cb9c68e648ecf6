// Reads the hsperfdata file that every HotSpot JVM keeps by default.
#ifndef VMPULSE_SOURCES_HOTSPOT_PERFDATA_READER_H_
#define VMPULSE_SOURCES_HOTSPOT_PERFDATA_READER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "sources/hotspot/perf_counters.h"
#include "sources/reader.h"

namespace vmpulse::hotspot {

class PerfDataReader : public Reader {
 public:
  // The process id is only in the file's name. 0 if it is not known.
  explicit PerfDataReader(uint32_t pid) { identity_.pid = pid; }

  void Read(int fd) override;

 private:
  void ReadIdentity(const PerfCounters& counters);

  PerfIndex index_;
};

// The main class, or the jar's name without folder and extension. Never any of the arguments, which
// follow it in `command`.
std::string NameOfJvm(std::string_view command, std::string_view class_path);

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_SOURCES_HOTSPOT_PERFDATA_READER_H_
