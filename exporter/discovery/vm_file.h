// One VM's file, followed from when it is found until some time after the VM is dead.
#ifndef VMPULSE_DISCOVERY_VM_FILE_H_
#define VMPULSE_DISCOVERY_VM_FILE_H_

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "common/unique_fd.h"
#include "discovery/writer_finder.h"
#include "formats/file_format.h"
#include "formats/reader.h"
#include "model/vm.h"

namespace vmpulse {

// The file stays open while its VM lives. So the VM is still served if a cleaner removes the file,
// and a JVM's final values can be read although it removes the file as it exits.
class VmFile {
 public:
  using Clock = std::chrono::steady_clock;

  // Reads the file for the first time. Throws ReadError.
  VmFile(const FileFormat& format, UniqueFd fd, std::string path, uint64_t discovery_order,
         size_t budget_bytes = kMaxFootprint);

  // Finds the process that writes the file. Call it once, after construction. `container` is a
  // process of the container that the file was found in. `name_container` asks for container_id().
  void FindWriter(WriterFinder& finder, const std::optional<Process>& container,
                  bool name_container);

  // Reads it again, unless its VM is dead. Throws ReadError.
  void Update();

  // Refreshes process_metrics().
  void UpdateProcessMetrics();

  // Frees the values of a dead VM. The object stays, so that the file is not taken for a new one.
  void Expire();

  // Stops following the file. If a search finds it again, it counts as a new file.
  void Abandon();

  [[nodiscard]] const FileFormat& format() const { return format_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] uid_t owner() const { return status_.st_uid; }
  [[nodiscard]] uint64_t discovery_order() const { return discovery_order_; }
  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] Liveness liveness() const { return check_.liveness; }
  [[nodiscard]] const std::string& why_unknown() const { return check_.why_unknown; }
  [[nodiscard]] std::optional<bool> clean_exit() const { return clean_exit_; }
  [[nodiscard]] bool was_found_dead() const { return was_found_dead_; }
  [[nodiscard]] Clock::time_point died_at() const { return died_at_; }
  [[nodiscard]] const std::optional<KnownProcess>& writer() const { return writer_; }
  [[nodiscard]] const std::string& container_id() const { return container_id_; }
  [[nodiscard]] bool is_open() const { return static_cast<bool>(fd_); }
  [[nodiscard]] bool is_abandoned() const { return abandoned_; }
  [[nodiscard]] bool has_expired() const { return reader_ == nullptr; }

  // These must not be called after Expire or Abandon.
  [[nodiscard]] const MetricSet& metrics() const { return reader_->metrics(); }
  [[nodiscard]] const Footprint& footprint() const { return reader_->footprint(); }
  [[nodiscard]] const MetricSet& process_metrics() const { return process_metrics_; }

 private:
  void Read();
  void SetName(const std::string& name, segment::NameSource source);
  void Close(bool was_seen_alive);

  const FileFormat& format_;
  UniqueFd fd_;
  std::string path_;
  uint64_t discovery_order_;
  struct stat status_{};
  std::unique_ptr<Reader> reader_;
  Identity identity_;  // its name is settled once the writer is found, and then never changes

  LivenessCheck check_;
  std::optional<bool> clean_exit_;
  Clock::time_point died_at_;
  bool was_found_dead_ = false;
  bool abandoned_ = false;

  std::optional<KnownProcess> writer_;
  std::string container_id_;
  MetricSet process_metrics_;
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_VM_FILE_H_
