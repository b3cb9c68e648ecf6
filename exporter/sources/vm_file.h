// One VM's file, followed from when it is found until some time after the VM is dead.
#ifndef VMPULSE_SOURCES_VM_FILE_H_
#define VMPULSE_SOURCES_VM_FILE_H_

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "common/unique_fd.h"
#include "model/vm.h"
#include "sources/hotspot/removal_watch.h"
#include "sources/liveness.h"
#include "sources/reader.h"
#include "sources/writer_finder.h"

namespace vmpulse {

// The file stays open while its VM lives. So the VM is still served if a cleaner removes the file,
// and a JVM's final values can be read although it removes the file as it exits.
class VmFile {
 public:
  using Clock = std::chrono::steady_clock;

  struct Name {
    segment::NameSource source;
    std::string text;
  };

  // Reads the file for the first time. Throws Unreadable.
  VmFile(Source source, UniqueFd fd, std::string path, uint64_t seniority,
         size_t max_bytes = kMaxFootprint);

  // Once, after construction. `container` is a process of the container that the file was found in.
  void FindWriter(WriterFinder& finder, const std::optional<Process>& container,
                  bool name_container);

  // Reads it again, unless its VM is dead. Throws Unreadable.
  void Update();

  // Refreshes process_metrics().
  void UpdateProcessMetrics();

  // Frees the values of a dead VM. The object stays, so that the file is not taken for a new one.
  void Expire();

  // Stops following the file. If it is met again, it is a new one.
  void Abandon();

  [[nodiscard]] Source source() const { return source_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] uid_t owner() const { return status_.st_uid; }
  [[nodiscard]] uint64_t seniority() const { return seniority_; }
  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] const Name& name() const { return name_; }
  [[nodiscard]] const LifeSign& life() const { return life_; }
  [[nodiscard]] std::optional<bool> clean_exit() const { return clean_exit_; }
  [[nodiscard]] Clock::time_point died_at() const { return died_at_; }
  [[nodiscard]] const std::optional<WriterProcess>& writer() const { return writer_; }
  [[nodiscard]] const std::string& container_id() const { return container_id_; }
  [[nodiscard]] bool is_open() const { return static_cast<bool>(fd_); }
  [[nodiscard]] bool is_abandoned() const { return abandoned_; }
  [[nodiscard]] bool has_expired() const { return reader_ == nullptr; }

  // Not after Expire or Abandon.
  [[nodiscard]] const MetricSet& metrics() const { return reader_->metrics(); }
  [[nodiscard]] const Footprint& footprint() const { return reader_->footprint(); }
  [[nodiscard]] const MetricSet& process_metrics() const { return process_metrics_; }

 private:
  [[nodiscard]] LifeSign Probe() const;
  void Read();
  void Close(bool was_seen_before);
  [[nodiscard]] bool WasLeftBehind() const;

  Source source_;
  UniqueFd fd_;
  std::string path_;
  uint64_t seniority_;
  struct stat status_{};
  std::unique_ptr<Reader> reader_;
  Identity identity_;
  Name name_;

  LifeSign life_;
  std::optional<hotspot::RemovalWatch> removal_watch_;
  std::optional<bool> clean_exit_;
  Clock::time_point died_at_;
  bool abandoned_ = false;

  std::optional<WriterProcess> writer_;
  std::string container_id_;
  MetricSet process_metrics_;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_VM_FILE_H_
