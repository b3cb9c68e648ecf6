// What the two file formats have in common.
#ifndef VMPULSE_SOURCES_READER_H_
#define VMPULSE_SOURCES_READER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "format/layout.h"
#include "model/metric_set.h"

namespace vmpulse {

// What a file says about its writer. A number that it does not give is 0.
struct Identity {
  std::string name;
  segment::NameSource name_source = segment::NameSource::kProgram;
  uint64_t instance = 0;  // differs for another VM that takes over the same file
  uint32_t pid = 0;
  uint64_t pid_namespace = 0;
  uint64_t start_ticks = 0;
  uint32_t image = 0;
  int64_t jvm_begin_ms = 0;
  double start_time = 0;
  double end_time = 0;  // if the VM is dead, about when it died
  bool exited = false;  // on purpose
};

// About how much memory a file takes, in bytes.
struct Footprint {
  size_t kept = 0;  // between scrapes
  size_t text = 0;  // in a reply, if no series is left out
  size_t longest_line = 0;
};
inline constexpr size_t kMaxFootprint = size_t{1} << 30;

// Follows one VM's file. It may keep what it has parsed, so every call must get the same file.
class Reader {
 public:
  virtual ~Reader() = default;

  // Throws Unreadable, after which the reader is of no further use.
  virtual void Read(int fd) = 0;

  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] const MetricSet& metrics() const { return metrics_; }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

 protected:
  Identity identity_;
  MetricSet metrics_;
  Footprint footprint_;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_READER_H_
