#include "sources/hotspot/perfdata_reader.h"

#include <utility>

#include "format/jvm_name.h"
#include "sources/hotspot/mappings.h"
#include "sources/problem.h"

namespace vmpulse::hotspot {

void PerfDataReader::Read(int fd) {
  FileView file(fd, kMaxFileBytes);
  Read(file);
}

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

void PerfDataReader::ReadIdentity(const PerfCounters& counters) {
  // The JVM writes this as the last step of starting.
  const int64_t begin_ms = counters.Level("sun.rt.createVmBeginTime").value_or(0);
  if (begin_ms == 0) throw Unreadable(Fault::kEmpty, "its JVM did not finish starting");
  if (identity_.jvm_begin_ms == 0) {
    identity_.name = segment::NameOfJvm(counters.Text("sun.rt.javaCommand"),
                                        counters.Text("java.property.java.class.path"));
    identity_.name_source = segment::NameSource::kMainClass;
    identity_.jvm_begin_ms = begin_ms;
    identity_.instance = static_cast<uint64_t>(begin_ms);
    identity_.start_time = static_cast<double>(begin_ms) / 1e3;
  } else if (begin_ms != identity_.jvm_begin_ms) {
    throw Unreadable(Fault::kDamaged, "another JVM took the file over");
  }
  if (const auto uptime = counters.Seconds("sun.os.hrt.ticks")) {
    identity_.end_time = identity_.start_time + *uptime;
  }
}

}  // namespace vmpulse::hotspot
