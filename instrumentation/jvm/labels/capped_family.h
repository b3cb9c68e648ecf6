// The series of one family, by their slot in a LabelCap.
#ifndef VMPULSE_JVM_LABELS_CAPPED_FAMILY_H_
#define VMPULSE_JVM_LABELS_CAPPED_FAMILY_H_

#include <vmpulse/vmpulse.h>

#include <array>
#include <atomic>
#include <functional>
#include <utility>

#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm {

// A series is created on first use. After that, finding it takes one atomic load. Thread-safe.
template <typename Handle>
class CappedFamily {
 public:
  // `get` is the family's function in the catalog.
  CappedFamily(const LabelCap& cap, std::function<Handle(const char* label)> get)
      : cap_(cap), get_(std::move(get)) {}

  Handle operator[](LabelCap::Slot slot) {
    Handle handle = handles_[slot].load(std::memory_order_acquire);
    if (handle.cell_ == 0) handles_[slot] = handle = get_(cap_.Label(slot));
    return handle;
  }

 private:
  const LabelCap& cap_;
  std::function<Handle(const char*)> get_;
  std::array<std::atomic<Handle>, kMaxSeries + 1> handles_{};
};

using CappedCounters = CappedFamily<vmpulse_counter>;
using CappedFractionalCounters = CappedFamily<vmpulse_fractional_counter>;

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_CAPPED_FAMILY_H_
