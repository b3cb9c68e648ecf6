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
#include <type_traits>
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

// A family of counters, to which the cap passes the amounts that it has held back. Thread-safe.
template <typename Handle>
class CappedSums {
 public:
  // `get` is as for CappedFamily.
  template <typename Get>
  CappedSums(LabelCap& cap, Get get)
      : cap_(cap),
        series_(cap, get),
        sink_(cap.AddSink([this](LabelCap::Slot slot, double amount) { AddTo(slot, amount); })) {}
  CappedSums(const CappedSums&) = delete;
  CappedSums& operator=(const CappedSums&) = delete;

  // These two also record the amount as the event's weight.
  void Count(std::string_view value, double amount = 1) {
    Add(cap_.AddWeight(cap_.Find(value), amount), amount);
  }
  void CountClass(std::string_view name) { Add(cap_.AddWeight(cap_.FindClass(name)), 1); }

  void Add(const LabelCap::Placement& placement, double amount) {
    if (placement.slot != 0) return AddTo(placement.slot, amount);
    cap_.Hold(placement, sink_, amount);
  }

 private:
  void AddTo(LabelCap::Slot slot, double amount) {
    if constexpr (std::is_same_v<Handle, vmpulse_counter>) {
      vmpulse_add(series_[slot], static_cast<uint64_t>(amount));
    } else {
      vmpulse_add_fractional(series_[slot], amount);
    }
  }

  LabelCap& cap_;
  CappedFamily<Handle> series_;
  const size_t sink_;
};

using CappedCounters = CappedSums<vmpulse_counter>;
using CappedFractionalCounters = CappedSums<vmpulse_fractional_counter>;

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_CAPPED_FAMILY_H_
