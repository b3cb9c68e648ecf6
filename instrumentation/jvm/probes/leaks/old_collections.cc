#include "jvm/probes/leaks/old_collections.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "jvm/hotspot/management.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

// An object is promoted by the 16th young collection that it survives. Up to four other pauses may
// belong to concurrent collections that had begun before it was born, or have not ended.
constexpr uint64_t kPausesUntilPromoted = 20;
constexpr size_t kMaxReleasedCanaries = 256;

// The beans of the collectors that go through the whole heap in one pause. They tell of a
// collection in a quiet JVM, whose canaries take long to age.
constexpr std::array<std::string_view, 3> kFullCollectors = {"G1 Old Generation", "PS MarkSweep",
                                                             "MarkSweepCompact"};

}  // namespace

OldCollections::OldCollections(Context& context)
    : vm_(context.vm),
      on_pause_(context.events.AddListener<&jvmtiEventCallbacks::GarbageCollectionStart>([this] {
        ++pauses_;
        Clock::time_point none;
        first_unchecked_pause_.compare_exchange_strong(none, Clock::now());
      })) {}

void OldCollections::Start(Java& java) {
  if (on_pause_.is_enabled()) return;
  full_collectors_.clear();
  try {
    for (jobject bean : Beans(java, "GarbageCollector")) {
      if (std::ranges::count(kFullCollectors, NameOfBean(java, bean)) == 0) continue;
      full_collectors_.push_back(java.NewGlobal(bean));
    }
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): without beans, canaries are enough.
  }
  vm_.Acquire({.can_generate_garbage_collection_events = 1});
  on_pause_.SetEnabled(true);
  CheckFullCollections(java);
  settled_ = {};  // The collections so far have tested nothing that a probe knows.
}

Clock::time_point OldCollections::Update(Java& java) {
  CheckFullCollections(java);
  CheckCanaries(java.env());
  // A full heap has no room for a canary, and that is when the result is needed most.
  IgnoreErrors([&] { AgeCanaries(java); });
  return settled_;
}

// A new full collection began after the last check, and no earlier than the first pause since then.
void OldCollections::CheckFullCollections(Java& java) {
  const Clock::time_point now = Clock::now();
  const Clock::time_point first_pause = first_unchecked_pause_.exchange({});
  double count = 0;
  for (jobject bean : full_collectors_) count += LongOf(java, bean, "getCollectionCount");
  const Clock::time_point earliest = std::max(std::exchange(last_check_, now), first_pause);
  if (std::exchange(full_collections_, count) < count) settled_ = std::max(settled_, earliest);
}

void OldCollections::CheckCanaries(JNIEnv* env) {
  for (const Canary& canary : released_) {
    if (env->IsSameObject(canary.reference, nullptr) == JNI_TRUE) {
      settled_ = std::max(settled_, canary.birth);
    }
  }
  while (!released_.empty() &&
         (released_.front().birth <= settled_ || released_.size() > kMaxReleasedCanaries)) {
    env->DeleteWeakGlobalRef(released_.front().reference);
    released_.pop_front();
  }
}

void OldCollections::AgeCanaries(Java& java) {
  JNIEnv* env = java.env();
  while (!held_.empty() && pauses_ >= held_.front().pauses_at_birth + kPausesUntilPromoted) {
    Canary canary = held_.front();
    canary.reference = java.Checked(env->NewWeakGlobalRef(canary.reference), "NewWeakGlobalRef");
    env->DeleteGlobalRef(held_.front().reference);
    held_.pop_front();
    released_.push_back(canary);
  }
  const Clock::time_point now = Clock::now();
  if (!held_.empty() && held_.back().pauses_at_birth == pauses_) {
    held_.back().birth = now;  // Without a pause, it is as good as a new one.
    return;
  }
  jobject object = java.Checked(env->AllocObject(java.Class("java/lang/Object")), "AllocObject");
  held_.push_back({java.NewGlobal(object), now, pauses_});
}

}  // namespace vmpulse::jvm
