// Reads the hsperfdata file that every HotSpot JVM keeps by default.
#ifndef VMPULSE_FORMATS_HOTSPOT_PERFDATA_READER_H_
#define VMPULSE_FORMATS_HOTSPOT_PERFDATA_READER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "formats/hotspot/perf_counters.h"
#include "formats/hotspot/removal_watch.h"
#include "formats/reader.h"

namespace vmpulse::hotspot {

class PerfDataReader : public Reader {
 public:
  // Only the file's name tells the process id. Pass 0 if it is not known.
  explicit PerfDataReader(uint32_t pid) { identity_.pid = pid; }

  void Read(FileView& file) override;
  void WatchForExit(int fd) override;
  std::optional<bool> ExitedCleanly(int fd, const std::string& path) override;

 private:
  void ReadIdentity(const PerfCounters& counters);

  PerfIndex index_;
  std::unique_ptr<RemovalWatch> removal_watch_;
};

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_PERFDATA_READER_H_
