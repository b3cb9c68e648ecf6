// The VMs in files that a person names, wherever those are and whatever they are called.
#ifndef VMPULSE_SOURCES_NAMED_FILES_H_
#define VMPULSE_SOURCES_NAMED_FILES_H_

#include <deque>
#include <string>
#include <vector>

#include "model/vm.h"
#include "sources/problem.h"
#include "sources/vm_file.h"

namespace vmpulse {

class NamedFiles {
 public:
  explicit NamedFiles(const std::vector<std::string>& paths);

  // Reads the same files again, even those that have been removed since.
  void Refresh();

  // Every VM gets labels of its own, even two runs of one program. They borrow from this object.
  [[nodiscard]] const std::vector<Vm>& vms() const { return vms_; }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

 private:
  void Add(const std::string& path, WriterFinder& finder);
  void Assemble();

  std::deque<VmFile> files_;
  std::vector<Vm> vms_;
  std::vector<Problem> problems_;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_NAMED_FILES_H_
