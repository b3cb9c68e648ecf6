// Opening files as another process sees them, through /proc/PID/root. No symbolic link on the way
// can lead out of that process's root. On failure the descriptor is empty, and errno says why.
#ifndef VMPULSE_PROCFS_PROCESS_ROOT_H_
#define VMPULSE_PROCFS_PROCESS_ROOT_H_

#include <string>

#include "common/unique_fd.h"
#include "procfs/process.h"

namespace vmpulse {

UniqueFd OpenFolderInRoot(const Process& process, const std::string& path);

// Opens a regular file for reading. The file itself must not be a symbolic link.
UniqueFd OpenFileInRoot(const Process& process, const std::string& path);

}  // namespace vmpulse

#endif  // VMPULSE_PROCFS_PROCESS_ROOT_H_
