// HotSpot's extension events for virtual threads, which exist from JDK 21.
#ifndef VMPULSE_JVM_JVMTI_MOUNT_EVENTS_H_
#define VMPULSE_JVM_JVMTI_MOUNT_EVENTS_H_

#include <jvmti.h>

#include "jvm/jvmti/event.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

// Only one object of this class may exist at a time. Listeners run on the virtual thread. Enabling
// one throws Error if the JVM lacks the event.
class MountEvents {
 public:
  using ThreadEvent = Event<JNIEnv*, jthread>;

  explicit MountEvents(const Vm& vm);

  ThreadEvent mount;    // A virtual thread has got a carrier thread.
  ThreadEvent unmount;  // A virtual thread is about to leave its carrier thread.

 private:
  template <ThreadEvent MountEvents::* kEvent>
  static void JNICALL Dispatch(jvmtiEnv* jvmti, ...);

  static inline MountEvents* instance = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_MOUNT_EVENTS_H_
