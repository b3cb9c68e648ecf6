// HotSpot's events for a virtual thread leaving its carrier and coming back. JDK 21 and later.
#ifndef VMPULSE_JVM_PROBES_MOUNT_EVENTS_H_
#define VMPULSE_JVM_PROBES_MOUNT_EVENTS_H_

#include <jvmti.h>

#include "jvm/vm.h"

namespace vmpulse::jvm {

// Each is called on the virtual thread, with its JNIEnv* and its jthread after the first argument.
void ListenToMounts(const Vm& vm, jvmtiExtensionEvent on_unmount, jvmtiExtensionEvent on_mount,
                    bool is_on);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_MOUNT_EVENTS_H_
