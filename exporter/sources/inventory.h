// The VMs of this machine, as they come and go.
#ifndef VMPULSE_SOURCES_INVENTORY_H_
#define VMPULSE_SOURCES_INVENTORY_H_

#include <sys/stat.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "config/settings.h"
#include "model/vm.h"
#include "sources/allowance.h"
#include "sources/containers.h"
#include "sources/problem.h"
#include "sources/search.h"
#include "sources/vm_file.h"

namespace vmpulse {

struct Findings {
  struct Effort {
    bool success = true;
    std::chrono::duration<double> duration{};
  };

  std::vector<Vm> vms;  // valid until the next Refresh
  std::vector<Problem> problems;
  std::array<Effort, kSourceNames.size()> efforts;  // by source
};

// Works only when asked: there is no thread and no watch. Not thread-safe.
class Inventory {
 public:
  Findings Refresh(const config::Settings& settings);

  // Whether the last Refresh came across this process's hsperfdata, or its agent's segment.
  [[nodiscard]] bool HasFileOfJvm(const Process& process) const;

 private:
  // A file in one of the folders. It has either a VM or an error.
  struct Entry {
    struct stat status;
    std::shared_ptr<VmFile> file;
    std::optional<Unreadable> error;
    Footprint wanted;  // if it was refused for lack of memory
    uint64_t last_seen = 0;
    uint32_t pid_in_name = 0;
  };
  struct Arrival {
    std::shared_ptr<VmFile> file;
    std::optional<Process> container;
  };

  void UpdateOpenFiles(Source source, std::vector<Problem>& problems);
  void Visit(Source source, const Candidate& candidate, std::vector<Problem>& problems);
  [[nodiscard]] bool IsWorthRetrying(const Entry& entry) const;
  void Open(Source source, const Candidate& candidate, Entry& entry);
  [[nodiscard]] size_t CostOf(const Footprint& footprint) const;
  [[nodiscard]] size_t CostOf(const VmFile& file) const;
  void Recount();
  void MakeRoom(std::vector<Problem>& problems);
  void ForgetMissing(const config::PathSettings& paths);
  std::vector<Vm> Assemble(std::chrono::milliseconds grace_period);

  uint64_t round_ = 0;
  size_t series_limit_ = 0;
  Allowance allowed_{};
  Allowance spent_{};

  ContainerFinder containers_;
  std::map<std::pair<Source, FileId>, Entry> entries_;
  std::vector<std::shared_ptr<VmFile>> files_;  // those being served, in a folder or no longer
  std::vector<Arrival> arrivals_;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_INVENTORY_H_
