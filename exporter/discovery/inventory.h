// The VMs of this machine, as they come and go.
#ifndef VMPULSE_DISCOVERY_INVENTORY_H_
#define VMPULSE_DISCOVERY_INVENTORY_H_

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "config/settings.h"
#include "discovery/budget.h"
#include "discovery/containers.h"
#include "discovery/search.h"
#include "discovery/vm_file.h"
#include "discovery/watchdog.h"
#include "formats/read_error.h"
#include "model/vm.h"

namespace vmpulse {

// How reading one source went.
struct SourceStatus {
  const Source* source;
  bool success = true;
  std::chrono::duration<double> duration{};
};

struct SearchResult {
  std::vector<Vm> vms;  // valid until the next Refresh
  std::vector<PathError> errors;
  std::vector<SourceStatus> sources;    // one for each format, and one for /proc
  size_t room_for_readings = SIZE_MAX;  // in bytes of a reply
};

// Follows the VMs' files from one search to the next, within a budget of memory and descriptors. It
// works only when it is called. It leaves out a VM whose file does not answer, and reports that as
// an error. Not thread-safe.
class Inventory {
 public:
  SearchResult Refresh(const config::Settings& settings);

  // Whether the last Refresh came across this process's hsperfdata, or its agent's segment.
  [[nodiscard]] bool HasFileOfJvm(const Process& process, const Process::Status& status) const;

  // It is known after the first Refresh.
  [[nodiscard]] const Budget& budget() const { return budget_; }

 private:
  // A file in one of the folders. It has either a VM or an error.
  struct Entry {
    struct stat status;
    std::shared_ptr<VmFile> file;
    std::optional<ReadError> error;
    Footprint refused_footprint;  // if it was refused for lack of memory
    uint64_t last_seen = 0;       // the round
    std::optional<uint32_t> pid_in_name;
  };
  struct NewFile {
    std::shared_ptr<VmFile> file;
    std::optional<Process> container;
  };

  SearchResult SearchAll(const config::Settings& settings);
  void UpdateOpenFiles(const FileFormat& format, std::vector<PathError>& errors);
  void Visit(const FileFormat& format, const Candidate& candidate, std::vector<PathError>& errors);
  [[nodiscard]] bool IsWorthRetrying(const Entry& entry) const;
  bool Open(const FileFormat& format, const Candidate& candidate, Entry& entry);
  void Add(const std::shared_ptr<VmFile>& file, const std::optional<Process>& container);
  void FindWriters(bool in_containers);
  [[nodiscard]] size_t CostOf(const Footprint& footprint) const;
  [[nodiscard]] size_t CostOf(const VmFile& file) const;
  void Recount();
  void EvictOverBudget(std::vector<PathError>& errors);
  void ForgetMissing(const config::PathSettings& paths);
  std::vector<Vm> Assemble(std::chrono::milliseconds grace_period);

  uint64_t round_ = 0;  // counts the searches
  size_t series_limit_ = 0;
  Budget budget_{};
  Budget used_{};

  Watchdog watchdog_;
  ContainerFinder containers_;
  std::map<std::pair<const FileFormat*, FileId>, Entry> entries_;
  std::vector<std::shared_ptr<VmFile>> files_;  // those being served, even if they were removed
  std::vector<NewFile> new_files_;              // those whose writers are still to be found
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_INVENTORY_H_
