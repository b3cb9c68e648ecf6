// The native method of Shortcut.java, which looks into the JDK's MBean server.
#ifndef VMPULSE_JVM_MBEANS_BEANS_SHORTCUT_H_
#define VMPULSE_JVM_MBEANS_BEANS_SHORTCUT_H_

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm::mbeans {

void BindShortcut(Java& java);

// Until they are allowed, the method finds no bean, and so every call goes through the server.
void AllowShortcuts(const Vm& vm, bool is_allowed);

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_BEANS_SHORTCUT_H_
