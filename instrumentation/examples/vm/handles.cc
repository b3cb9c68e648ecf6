#include "handles.h"

#include "statistics.h"

namespace example {

int64_t Handles::Create(Object* object, size_t library) {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) {
    free_.push_back(slots_.size());
    slots_.emplace_back();
  }
  const size_t handle = free_.back();
  free_.pop_back();
  slots_[handle] = {Value(object), library};
  if (const Statistics* statistics = Counting()) {
    statistics->libraries[library].creations.Add();
    statistics->libraries[library].live.Add(1);
  }
  return static_cast<int64_t>(handle);
}

Object* Handles::Resolve(int64_t handle) {
  const std::lock_guard lock(mutex_);
  const Slot* slot = Find(handle);
  return slot != nullptr ? slot->object.object() : nullptr;
}

bool Handles::Delete(int64_t handle) {
  const std::lock_guard lock(mutex_);
  Slot* slot = Find(handle);
  if (slot == nullptr) return false;
  slot->object = Value();
  free_.push_back(static_cast<size_t>(handle));
  // Charged to the library that made the handle, whoever deletes it.
  if (const Statistics* statistics = Counting()) {
    statistics->libraries[slot->library].deletions.Add();
    statistics->libraries[slot->library].live.Add(-1);
  }
  return true;
}

void Handles::VisitRoots(const RootVisitor& visit) {
  for (Slot& slot : slots_) visit(slot.object);
}

Handles::Slot* Handles::Find(int64_t handle) {
  const auto index = static_cast<size_t>(handle);
  return index < slots_.size() && slots_[index].object.is_object() ? &slots_[index] : nullptr;
}

}  // namespace example
