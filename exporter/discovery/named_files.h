// The VMs in files that a person names, wherever those are and whatever they are called.
#ifndef VMPULSE_DISCOVERY_NAMED_FILES_H_
#define VMPULSE_DISCOVERY_NAMED_FILES_H_

#include <deque>
#include <string>
#include <vector>

#include "discovery/vm_file.h"
#include "formats/read_error.h"
#include "model/vm.h"

namespace vmpulse {

class NamedFiles {
 public:
  explicit NamedFiles(const std::vector<std::string>& paths);

  // Reads the same files again, even those that have been removed since.
  void Refresh();

  // No two of the VMs have the same labels, not even two runs of one program with one process id.
  // They borrow from this object.
  [[nodiscard]] const std::vector<Vm>& vms() const { return vms_; }
  [[nodiscard]] const std::vector<PathError>& errors() const { return errors_; }

 private:
  void Add(const std::string& path, WriterFinder& finder);
  void Assemble();

  std::deque<VmFile> files_;
  std::vector<Vm> vms_;
  std::vector<PathError> errors_;
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_NAMED_FILES_H_
