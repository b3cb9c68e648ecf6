// The agent's segment: where it is, and whose it says it is.
#ifndef VMPULSE_JVM_PUBLICATION_H_
#define VMPULSE_JVM_PUBLICATION_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <string>

#include "jvm/report.h"
#include "jvm/vm.h"

namespace vmpulse::jvm {

// Not thread-safe.
class Publication {
 public:
  // Before any other use of libvmpulse.
  static void PrepareLibrary();

  // Makes the file, in `chosen_folder` unless that is empty, if there is none yet. False if it
  // cannot be made anywhere.
  bool Open(const Vm& vm, const std::string& chosen_folder, bool is_attached, Report& report);
  [[nodiscard]] bool is_open() const { return vmpulse_segment_path() != nullptr; }

  // Once it is open: records what ties the segment to the JVM's hsperfdata file. The JVM writes
  // that as the very last step of starting, and until then this is false.
  bool Join();

 private:
  bool is_joined_ = false;
  const int64_t* begin_ms_ = nullptr;  // in the JVM's mapping of hsperfdata
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PUBLICATION_H_
