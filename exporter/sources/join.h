// One process is one VM, however many files it has.
#ifndef VMPULSE_SOURCES_JOIN_H_
#define VMPULSE_SOURCES_JOIN_H_

#include <vector>

#include "model/vm.h"
#include "sources/vm_file.h"

namespace vmpulse {

using FilesOfVm = std::vector<VmFile*>;

// Files of different owners are never joined, so no user can add to another's VM.
std::vector<FilesOfVm> JoinByProcess(std::vector<VmFile*> files);

// Borrows the files' metrics. A copy of one of the files is not counted again.
Vm MakeVm(const FilesOfVm& files);

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_JOIN_H_
