// The series of one family, by their slot in a LabelCap.
#ifndef VMPULSE_JVM_LABELS_CAPPED_FAMILY_H_
#define VMPULSE_JVM_LABELS_CAPPED_FAMILY_H_

#include <vmpulse/vmpulse.h>

#include <array>
#include <atomic>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm {

// Returns the value under which a cap knows a series that has several labels.
inline std::string JoinLabels(std::initializer_list<std::string_view> labels) {
  std::string value;
  for (const std::string_view label : labels) value.append(label).push_back('\0');
  value.pop_back();
  return value;
}

// A series is created on first use. After that, finding it takes one atomic load. Thread-safe.
template <typename Handle>
class CappedFamily {
 public:
  // `get` is the family's function in the catalog. If it takes several labels, the cap's values
  // must come from JoinLabels. In the overflow series, all of them are VMPULSE_OVERFLOW.
  template <typename... Labels>
  CappedFamily(const LabelCap& cap, Handle (*get)(Labels...))
      : get_([&cap, get](LabelCap::Slot slot) {
          std::array<const char*, sizeof...(Labels)> labels{};
          const char* next = cap.Label(slot);
          for (const char*& label : labels) {
            label = next;
            if (slot != 0) next += std::string_view(next).size() + 1;
          }
          return std::apply(get, labels);
        }) {}

  CappedFamily(const LabelCap& cap, std::function<Handle(const char* label)> get)
      : get_([&cap, get = std::move(get)](LabelCap::Slot slot) { return get(cap.Label(slot)); }) {}

  Handle operator[](LabelCap::Slot slot) {
    Handle handle = handles_[slot].load(std::memory_order_acquire);
    if (handle.cell_ == 0) handles_[slot] = handle = get_(slot);
    return handle;
  }

 private:
  std::function<Handle(LabelCap::Slot)> get_;
  std::array<std::atomic<Handle>, kMaxSeries + 1> handles_{};
};

using CappedCounters = CappedFamily<vmpulse_counter>;
using CappedFractionalCounters = CappedFamily<vmpulse_fractional_counter>;

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_CAPPED_FAMILY_H_
