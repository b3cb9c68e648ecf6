// Reading one VM's file again and again, whatever its format.
#ifndef VMPULSE_FORMATS_READER_H_
#define VMPULSE_FORMATS_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "format/jvm_name.h"
#include "format/layout.h"
#include "formats/file_view.h"
#include "model/metric_set.h"
#include "model/readings.h"

namespace vmpulse {

// What a file says about the process that writes it. A number that the file does not give is 0.
struct Identity {
  std::string name;
  segment::NameSource name_source = segment::NameSource::kProgram;
  uint64_t instance = 0;  // differs if another VM takes over the same file
  uint32_t pid = 0;       // in the process's own PID namespace
  uint64_t pid_namespace = 0;
  uint64_t start_ticks = 0;  // as in /proc/PID/stat
  uint32_t image = 0;        // changes when the process executes another program
  bool is_jvm = false;       // the file is HotSpot's own, or the agent's
  int64_t jvm_begin_ms = 0;
  double start_time = 0;  // in seconds since the Unix epoch
  double end_time = 0;    // if the VM is dead, about when it died
  bool exited = false;    // the VM ended on purpose
  // The file adds readings to a VM that has other files. It may come and go while the VM lives.
  bool has_only_readings = false;
};

// Of a VM's files, the one for which this is greatest names the VM. Between equally good names the
// earliest wins, so that loading another copy of the library does not rename a VM. An attached
// agent gives the JVM's own start time, so on a tie the name that the JVM had without the agent
// wins.
inline auto NamePreference(const Identity& identity) {
  return std::tuple(identity.name_source, -identity.start_time,
                    identity.name == segment::kUnnamedJvm);
}

inline std::string VmNameOf(const Identity& identity) {
  return identity.name.empty() ? "unnamed" : identity.name;
}

// An estimate of the memory that serving a file takes, in bytes.
struct Footprint {
  size_t kept = 0;  // between scrapes
  size_t text = 0;  // in a reply, if no series is left out
  size_t longest_line = 0;
};
inline constexpr size_t kMaxFootprint = size_t{1} << 30;

// A reader may keep what it has parsed, so every call must be given the same file.
class Reader {
 public:
  virtual ~Reader() = default;

  // Brings the identity, the metrics and the footprint up to date. Throws ReadError, after which
  // the reader must not be used.
  virtual void Read(FileView& file) = 0;

  // Called once after the first Read, unless the VM is dead already.
  virtual void WatchForExit(int /*fd*/) {}

  // Called once when the VM is dead, after the last Read. Returns nothing if the file does not
  // tell.
  virtual std::optional<bool> ExitedCleanly(int fd, const std::string& path) = 0;

  // Null if the file has none now. Their text is no part of the footprint, since it can be cut.
  [[nodiscard]] virtual const Readings* readings() const { return nullptr; }

  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] const MetricSet& metrics() const { return metrics_; }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

 protected:
  Identity identity_;
  MetricSet metrics_;
  Footprint footprint_;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_READER_H_
