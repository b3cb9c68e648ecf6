// This process as a VM, read from its own memory.
#ifndef VMPULSE_EMBED_OWN_VM_H_
#define VMPULSE_EMBED_OWN_VM_H_

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "model/snapshot.h"
#include "sources/segment_reader.h"

namespace vmpulse::embed {

// Thread-safe: callers take turns.
class OwnVm {
 public:
  // Takes what vmpulse_segment_memory returned. The same again changes nothing.
  void Add(const void* segment);

  // Shows the current state to `use`, after at least one Add. Throws Unreadable.
  void WithSnapshot(const std::function<void(const Snapshot&)>& use);

 private:
  std::mutex mutex_;
  std::map<const void*, std::optional<SegmentReader>> readers_;
};

}  // namespace vmpulse::embed

#endif  // VMPULSE_EMBED_OWN_VM_H_
