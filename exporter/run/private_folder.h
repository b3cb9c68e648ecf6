// Where the VMs under one command leave their counts.
#ifndef VMPULSE_RUN_PRIVATE_FOLDER_H_
#define VMPULSE_RUN_PRIVATE_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "report/vm_sum.h"

namespace vmpulse::run {

inline constexpr std::string_view kFolderPrefix = "vmpulse-run-";

// Made in $VMPULSE_DIR or /dev/shm, and removed with its object. Throws std::system_error.
class PrivateFolder {
 public:
  PrivateFolder();
  ~PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;

  // A VM creates its folder if that is missing, but not the parent. So with the segments one level
  // down, a VM that starts after this object is gone leaves nothing behind.
  [[nodiscard]] std::filesystem::path segments() const { return root_ / "segments"; }
  // Where each JVM saves its hsperfdata as it exits, under its process id.
  [[nodiscard]] std::filesystem::path perfdata() const { return root_ / "perfdata"; }

  // Counts the VMs that have ended and removes their files, so that a command can have any
  // number of children one after another.
  void Collect() { Collect(false); }

  // Counts the remaining VMs too, running or not, and returns the sum.
  report::VmSum Finish();

 private:
  void Collect(bool is_last);
  void Count(const std::string& pid, const std::vector<std::string>& segment_paths);

  std::filesystem::path root_;
  report::VmSum sum_;
};

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_PRIVATE_FOLDER_H_
