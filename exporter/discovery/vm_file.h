// One VM's file, followed from when it is found until some time after the VM is dead.
#ifndef VMPULSE_DISCOVERY_VM_FILE_H_
#define VMPULSE_DISCOVERY_VM_FILE_H_

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/unique_fd.h"
#include "discovery/container_watch.h"
#include "discovery/watchdog.h"
#include "discovery/writer_finder.h"
#include "formats/file_format.h"
#include "formats/reader.h"
#include "model/vm.h"

namespace vmpulse {

// The file stays open while its VM lives. So the VM is still served if a cleaner removes the file,
// and a JVM's final values can be read although it removes the file as it exits.
//
// In a Watchdog's job, call the constructor inside an access. The methods make their own accesses.
class VmFile {
 public:
  using Clock = std::chrono::steady_clock;

  // Reads the file for the first time. Throws ReadError.
  VmFile(const FileFormat& format, UniqueFd fd, std::string path, uint64_t discovery_order,
         size_t budget_bytes = kMaxFootprint);

  // Finds the process that writes the file. Call it after construction, and again later while
  // lacks_proc_facts(). `container` is a process of the container that the file was found in.
  // `name_container` asks for container_id().
  void FindWriter(WriterFinder& finder, const std::optional<Process>& container,
                  bool name_container);

  // Reads it again, unless its VM is dead. Throws ReadError.
  void Update();

  // Refreshes process_metrics().
  void UpdateProcessMetrics();

  // Takes the place of a copy of this file that no writer holds, which then expires. What was known
  // of the VM's process passes to this file.
  void Supersede(VmFile& copy);

  // Frees the values of a dead VM. The object stays, so that the file is not taken for a new one.
  void Expire();

  // Stops following the file. If a search finds it again, it counts as a new file.
  void Abandon();

  [[nodiscard]] const FileFormat& format() const { return format_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] uid_t owner() const { return status_.st_uid; }
  [[nodiscard]] uint64_t discovery_order() const { return discovery_order_; }
  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }
  [[nodiscard]] Liveness liveness() const { return check_.liveness; }
  [[nodiscard]] const std::string& why_unknown() const { return check_.why_unknown; }
  [[nodiscard]] std::optional<bool> clean_exit() const { return ending_.clean_exit; }
  [[nodiscard]] bool was_found_dead() const { return !is_open_ && !was_seen_alive_; }
  [[nodiscard]] Clock::time_point died_at() const { return died_at_; }
  [[nodiscard]] const std::optional<KnownProcess>& writer() const { return writer_; }
  [[nodiscard]] const std::string& container_id() const { return container_id_; }
  [[nodiscard]] bool is_open() const { return is_open_; }
  [[nodiscard]] bool is_abandoned() const { return abandoned_; }
  [[nodiscard]] bool has_expired() const { return contents_ == nullptr; }

  // Whether it had been removed by the time that its VM was found dead.
  [[nodiscard]] bool was_removed() const { return ending_.was_removed; }

  // Whether FindWriter is still to be called, or could not read all that it needs of /proc.
  [[nodiscard]] bool lacks_proc_facts() const { return lacks_proc_facts_; }

  // Whether the file or its process did not answer when it was last read.
  [[nodiscard]] bool is_hung() const { return is_hung_; }

  // These must not be called after Expire or Abandon, or while it is hung.
  [[nodiscard]] const MetricSet& metrics() const { return contents_->reader->metrics(); }
  [[nodiscard]] const Readings* readings() const { return contents_->reader->readings(); }
  [[nodiscard]] bool is_stopped() const { return is_stopped_; }
  [[nodiscard]] const MetricSet& process_metrics() const { return process_metrics_; }

 private:
  struct Ending {
    std::optional<bool> clean_exit;
    bool was_removed = false;
  };
  // All that an access to the file may touch. A thread that waits in one keeps it alive.
  struct Contents {
    const FileFormat& format;
    const std::string path;
    UniqueFd fd;
    std::unique_ptr<Reader> reader;  // null after an error
    Ending ending;

    LivenessCheck Read(const std::optional<KnownProcess>& writer);
    void Close();
  };

  [[nodiscard]] Access FileAccess() const;
  bool TryContents(const std::function<void(Contents&)>& use);
  bool ReadName();
  bool ReadContainerId(const Process& process);
  void Close();

  const FileFormat& format_;
  std::string path_;
  uint64_t discovery_order_;
  struct stat status_{};
  std::shared_ptr<Contents> contents_;
  Identity identity_;
  Footprint footprint_;

  LivenessCheck check_;
  Ending ending_;
  Clock::time_point died_at_;
  bool is_open_ = true;
  bool is_hung_ = false;
  bool is_stopped_ = false;
  bool was_seen_alive_ = false;
  bool abandoned_ = false;

  bool lacks_proc_facts_ = true;
  std::optional<KnownProcess> writer_;
  std::string container_id_;
  ContainerWatch container_;
  MetricSet process_metrics_;
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_VM_FILE_H_
