// Groups files by the process that wrote them, since one process is one VM.
#ifndef VMPULSE_DISCOVERY_JOIN_H_
#define VMPULSE_DISCOVERY_JOIN_H_

#include <vector>

#include "discovery/vm_file.h"
#include "model/vm.h"

namespace vmpulse {

using FilesOfVm = std::vector<VmFile*>;

// Files of different owners are never joined, so no user can add to another's VM. Each group is in
// the order of kFormats, except that files with only readings come last.
std::vector<FilesOfVm> JoinByProcess(std::vector<VmFile*> files);

// A writer that creates its deleted file again moves to a copy, and its old file then looks like a
// crashed VM's. This expires each such file, and each other copy of a live file, and takes them out
// of the group.
void DropSupersededCopies(FilesOfVm& files);

// The VM borrows the files' metrics. If one file is a copy of another, it counts once.
Vm MakeVm(const FilesOfVm& files);

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_JOIN_H_
