// A real mount that can be made to hang.
#ifndef VMPULSE_TESTS_EXPORTER_FAULTS_FUSE_MOUNT_H_
#define VMPULSE_TESTS_EXPORTER_FAULTS_FUSE_MOUNT_H_

#include <string>
#include <utility>
#include <vector>

#include "support/child.h"
#include "support/scratch.h"

namespace vmpulse::test {

// Moves this process to a mount namespace of its own, from which no mount spreads. It needs root.
void EnterMountNamespace();

// A FUSE file system of one folder, served by a child process. Call EnterMountNamespace first. The
// kernel may cache no name or attribute, so each use of one asks that child.
class FuseMount {
 public:
  using Files = std::vector<std::pair<std::string, std::string>>;  // names and contents

  // Looking up a name that starts with "slow" takes 80 ms.
  explicit FuseMount(const Files& files);
  ~FuseMount();

  [[nodiscard]] const std::string& path() const { return folder_.path(); }
  [[nodiscard]] std::string operator/(const std::string& name) const { return folder_ / name; }

  void Hang() const;
  void Resume() const;

 private:
  Scratch folder_{"/dev/shm"};
  Child server_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_FAULTS_FUSE_MOUNT_H_
