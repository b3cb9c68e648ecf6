// Creates the agent's segment, and writes the JVM's name and start time in its header.
#ifndef VMPULSE_JVM_AGENT_AGENT_SEGMENT_H_
#define VMPULSE_JVM_AGENT_AGENT_SEGMENT_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <optional>
#include <string>

#include "jvm/jvmti/vm.h"
#include "jvm/probes/base/messages.h"

namespace vmpulse::jvm {

// Not thread-safe.
class AgentSegment {
 public:
  // Must be called before any other use of libvmpulse.
  static void PrepareLibrary();

  // Creates the segment's file unless it exists. If `chosen_folder` is empty or cannot be written,
  // the default folder is used. Returns false if the file cannot be created anywhere.
  bool Open(const Vm& vm, const std::string& chosen_folder, bool is_attached, Messages& messages);
  [[nodiscard]] bool is_open() const { return vmpulse_segment_path() != nullptr; }
  [[nodiscard]] const std::string& folder() const { return folder_; }

  // Moves the open segment to a new file if its own has been deleted, as systemd-logind does with a
  // user's files in /dev/shm at logout. Returns a message if that fails.
  [[nodiscard]] std::optional<std::string> ReplaceIfDeleted() const;

  // Copies the JVM's start time from hsperfdata into the open segment. The exporter joins the two
  // files by that key. The JVM writes it as the last step of its start-up, and until then this
  // returns false.
  bool RecordJoinKey();

 private:
  std::string folder_;  // It is empty for the default folder.
  bool has_join_key_ = false;
  const int64_t* begin_ms_ = nullptr;  // Points into the JVM's mapping of hsperfdata.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_AGENT_AGENT_SEGMENT_H_
