#include "formats/hotspot/perfdata_reader.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "common/files.h"
#include "format/jvm_name.h"
#include "format/known_jdks.h"
#include "formats/hotspot/mappings.h"
#include "formats/read_error.h"

namespace vmpulse::hotspot {
namespace {

constexpr int kMaxAttempts = 4;

// The collector's counters describe one another, so they are read again if any changed meanwhile.
MetricBuilder MapCounters(const PerfCounters& counters) {
  constexpr std::string_view kCollectorGroup = "sun.gc.";
  const Collector collector = DetectCollector(counters);
  for (int attempt = 1;; ++attempt) {
    MetricBuilder builder;
    MapRuntime(counters, builder);
    const std::vector<uint64_t> before = counters.NumbersIn(kCollectorGroup);
    MapCollections(counters, collector, builder);
    MapHeap(counters, collector, builder);
    if (counters.NumbersIn(kCollectorGroup) == before || attempt == kMaxAttempts) {
      return builder;
    }
  }
}

std::string UnknownJdkWarning(int version) {
  return fmt::format(
      "{}, so the heap's sizes and the other numbers that vmpulse derives from hsperfdata are left "
      "out. The agent supplies the jvm_* families among them.",
      version > 0 ? fmt::format("it runs JDK {}, and this vmpulse was checked only up to JDK {}",
                                version, kNewestKnownJdk)
                  : "its hsperfdata gives no Java version");
}

// Options that were cut short may have had it.
bool MayHaveSourceOption(const PerfCounters& counters) {
  const auto [text, is_complete] = counters.ReadOptions();
  return !is_complete || text.find(segment::kSourceOptionProperty) != std::string::npos;
}

}  // namespace

void PerfDataReader::Read(FileView& file) {
  index_.Update(file);
  const PerfCounters counters(index_, file);
  ReadIdentity(counters);

  MetricBuilder latest = MapCounters(counters);
  file.Verify();
  std::move(latest).Update(metrics_);
  metrics_.warnings.clear();
  if (!counters.IsKnownJdk())
    metrics_.warnings.push_back(UnknownJdkWarning(counters.JavaVersion()));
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
    const std::string command = counters.Text("sun.rt.javaCommand");
    identity_.name = segment::NameOfJvm(command, counters.Text("java.property.java.class.path"),
                                        MayHaveSourceOption(counters));
    identity_.name_source =
        command.empty() ? segment::NameSource::kProgram : segment::NameSource::kMainClass;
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
