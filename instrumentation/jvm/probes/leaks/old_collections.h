// Tells which objects have been through a collection of the old generation. Until then a dead
// object that was promoted cannot be told from a live one.
#ifndef VMPULSE_JVM_PROBES_LEAKS_OLD_COLLECTIONS_H_
#define VMPULSE_JVM_PROBES_LEAKS_OLD_COLLECTIONS_H_

#include <jni.h>

#include <atomic>
#include <cstdint>
#include <deque>
#include <vector>

#include "jvm/probes/base/context.h"

namespace vmpulse::jvm {

// Only the thread that holds the agent's control mutex may call this class.
class OldCollections {
 public:
  explicit OldCollections(Context& context);

  // Starts to watch, for the rest of the JVM's life. Throws Error.
  void Start(Java& java);

  // Returns the latest time after which such a collection is known to have begun and ended. An
  // object from before that time was in use then, if it is still there. The time is the clock's
  // zero if there has been no collection. Throws Error.
  Clock::time_point Update(Java& java);

 private:
  // No event tells of a concurrent collection. So an empty object is held until it must have been
  // promoted, and then only weakly. Only a collection of the old generation can clear it.
  struct Canary {
    jobject reference;
    Clock::time_point birth;
    uint64_t pauses_at_birth;
  };

  void CheckFullCollections(Java& java);
  void CheckCanaries(JNIEnv* env);
  void AgeCanaries(Java& java);

  const Vm& vm_;
  Listener& on_pause_;
  std::atomic<uint64_t> pauses_ = 0;
  std::atomic<Clock::time_point> first_unchecked_pause_{};
  std::vector<jobject> full_collectors_;
  double full_collections_ = 0;
  Clock::time_point last_check_;
  std::deque<Canary> held_;
  std::deque<Canary> released_;
  Clock::time_point settled_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_LEAKS_OLD_COLLECTIONS_H_
