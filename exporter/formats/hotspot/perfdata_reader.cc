#include "formats/hotspot/perfdata_reader.h"

#include <sys/stat.h>

#include <filesystem>
#include <utility>

#include "common/files.h"
#include "format/jvm_name.h"
#include "formats/hotspot/mappings.h"
#include "formats/read_error.h"

namespace vmpulse::hotspot {

void PerfDataReader::Read(FileView& file) {
  index_.Update(file);
  const PerfCounters counters(index_, file);
  ReadIdentity(counters);

  MetricBuilder builder;
  const Collector collector = DetectCollector(counters);
  MapRuntime(counters, builder);
  MapCollections(counters, collector, builder);
  MapHeap(counters, collector, builder);
  file.Verify();
  metrics_ = std::move(builder).Finish();
  footprint_.kept = 2 * file.size();  // the index, and as much again for the series
}

void PerfDataReader::WatchForExit(int fd) { removal_watch_ = std::make_unique<RemovalWatch>(fd); }

// Only a JVM that was killed leaves its file behind. A removed file does not show a clean exit,
// since HotSpot removes it after a fatal error too. A copy in some other folder shows nothing.
std::optional<bool> PerfDataReader::ExitedCleanly(int fd, const std::string& path) {
  const std::unique_ptr<RemovalWatch> watch = std::move(removal_watch_);
  const std::string folder = std::filesystem::absolute(path).parent_path().lexically_normal();
  struct stat status{};
  if (!BaseName(folder).starts_with(kFolderPrefix) || fstat(fd, &status) != 0) return std::nullopt;
  const bool was_left_behind = status.st_nlink > 0 || (watch && watch->OutlivedItsWriter());
  return was_left_behind ? std::optional(false) : std::nullopt;
}

void PerfDataReader::ReadIdentity(const PerfCounters& counters) {
  // The JVM writes this as the last step of starting.
  const int64_t begin_ms = counters.Level(kBeginTimeCounter).value_or(0);
  if (begin_ms == 0) throw ReadError(ErrorKind::kEmpty, "its JVM did not finish starting");
  if (identity_.jvm_begin_ms == 0) {
    identity_.name = segment::NameOfJvm(counters.Text("sun.rt.javaCommand"),
                                        counters.Text("java.property.java.class.path"));
    identity_.name_source = segment::NameSource::kMainClass;
    identity_.is_jvm = true;
    identity_.jvm_begin_ms = begin_ms;
    identity_.instance = static_cast<uint64_t>(begin_ms);
    identity_.start_time = static_cast<double>(begin_ms) / 1e3;
  } else if (begin_ms != identity_.jvm_begin_ms) {
    throw ReadError(ErrorKind::kDamaged, "another JVM took the file over");
  }
  if (const auto uptime = counters.Seconds("sun.os.hrt.ticks")) {
    identity_.end_time = identity_.start_time + *uptime;
  }
}

}  // namespace vmpulse::hotspot
