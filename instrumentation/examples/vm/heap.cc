#include "heap.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "statistics.h"

namespace example {
namespace {

constexpr unsigned kWorker = 0;  // the collector has only one

// A space that is being emptied, with counts of what survives in it.
struct Source {
  vmpulse_space name;
  const Space* space;
  uint64_t objects = 0;
  uint64_t bytes = 0;
};

// Cheney's algorithm: the copies whose fields are not yet updated are the queue.
class Copier {
 public:
  Copier(std::span<Source> sources, Space& target)
      : sources_(sources), target_(target), scanned_(target.used()) {}

  void Update(Value& value) {
    if (!value.is_object()) return;
    Object* object = value.object();
    for (Source& source : sources_) {
      if (!source.space->Holds(object)) continue;
      if (object->copy == nullptr) {
        const size_t size = object->size();
        object->copy = static_cast<Object*>(std::memcpy(target_.Take(size), object, size));
        ++source.objects;
        source.bytes += size;
      }
      value = Value(object->copy);
    }
  }

  void UpdateFields(Object* object) {
    for (Value& field : object->fields()) Update(field);
  }

  void Finish() {
    while (scanned_ < target_.used()) {
      Object* object = target_.At(scanned_);
      UpdateFields(object);
      scanned_ += object->size();
    }
  }

 private:
  std::span<Source> sources_;
  Space& target_;
  size_t scanned_;
};

vmpulse_collection BeginRecord(bool major) {
  const Statistics* statistics = Counting();
  if (statistics == nullptr) return {};
  return vmpulse_collection_begin(major ? statistics->major_collector
                                        : statistics->minor_collector);
}

// vmpulse derives the pause, the mutator's time and the survival ratios.
void EndRecord(vmpulse_collection& record, uint64_t roots, std::span<const Source> sources) {
  if (Counting() == nullptr) return;
  vmpulse_collection_roots(&record, kWorker, roots);
  for (const auto& [name, space, objects, bytes] : sources) {
    vmpulse_collection_marked(&record, kWorker, name, objects);
    vmpulse_collection_moved(&record, kWorker, name, objects, bytes);
    vmpulse_collection_survivors(&record, name, space->used(), objects, bytes);
  }
  vmpulse_collection_end(&record);
}

}  // namespace

void Heap::Remember(Object* object) {
  const std::lock_guard lock(remembered_mutex_);
  if (object->remembered) return;
  object->remembered = true;
  remembered_.push_back(object);
  if (const Statistics* statistics = Counting()) statistics->remembered.Add(1);
}

bool Heap::Collect(bool major, const Roots& roots) {
  major = major || mature_->used() + nursery_.used() > limit_;
  vmpulse_collection record = BeginRecord(major);

  std::array spaces = {Source{VMPULSE_SPACE_NURSERY, &nursery_},
                       Source{VMPULSE_SPACE_MATURE, mature_.get()}};
  const std::span sources(spaces.data(), major ? 2 : 1);
  const auto old_mature = major ? std::exchange(mature_, NewMatureSpace()) : nullptr;

  Copier copier(sources, *mature_);
  for (Object* object : remembered_) {
    object->remembered = false;
    if (!major) copier.UpdateFields(object);
  }
  remembered_.clear();
  uint64_t root_count = 0;
  roots([&](Value& root) {
    if (root.is_object()) ++root_count;
    copier.Update(root);
  });
  copier.Finish();
  EndRecord(record, root_count, sources);

  nursery_.Clear();
  if (major) limit_ = std::clamp(2 * mature_->used(), kFirstLimitBytes, kMaxLiveBytes);
  return mature_->used() <= kMaxLiveBytes;
}

}  // namespace example
