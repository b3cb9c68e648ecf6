// This process as a VM, read from its own memory.
#ifndef VMPULSE_EMBED_OWN_VM_H_
#define VMPULSE_EMBED_OWN_VM_H_

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "common/control_groups.h"
#include "formats/segment/segment_reader.h"
#include "model/snapshot/snapshot.h"

namespace vmpulse::embed {

// Thread-safe. Only one snapshot is made at a time.
class OwnVm {
 public:
  // Takes what vmpulse_segment_memory returned. Adding a segment twice changes nothing.
  void Add(const void* segment);

  // Makes a snapshot and passes it to `use`. Add must have been called. Throws ReadError.
  void WithSnapshot(const std::function<void(const Snapshot&)>& use);

 private:
  std::mutex mutex_;
  std::map<const void*, std::optional<SegmentReader>> readers_;
  std::optional<ControlGroups> groups_;  // An unused OwnVm must own no memory: a fork drops it.
};

}  // namespace vmpulse::embed

#endif  // VMPULSE_EMBED_OWN_VM_H_
