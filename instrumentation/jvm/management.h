// The JVM's management beans and diagnostic commands.
//
// They come from the JDK's own factory, which JNI may call. The public one loads several hundred
// classes more, and the platform MBean server would start java.util.logging before the application
// has chosen its log manager.
#ifndef VMPULSE_JVM_MANAGEMENT_H_
#define VMPULSE_JVM_MANAGEMENT_H_

#include <string>
#include <vector>

#include "jvm/java_calls.h"

namespace vmpulse::jvm {

// For "Thread", the ThreadMXBean. Null if the JVM has none.
jobject Bean(Java& java, const std::string& kind);

// For "MemoryPool", all the MemoryPoolMXBeans.
std::vector<jobject> Beans(Java& java, const std::string& kind);

// HotSpot's own bean, which counts safepoints.
jobject HotspotRuntime(Java& java);

std::string NameOfBean(Java& java, jobject bean);

// The numbers that a bean's getters return.
double IntOf(Java& java, jobject bean, const char* getter);
double LongOf(Java& java, jobject bean, const char* getter);

// Loads the native code behind commands and the records of collections.
void LoadExtensions(const Vm& vm, Java& java);

// What jcmd would print.
std::string RunCommand(const Vm& vm, Java& java, const std::string& command);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_MANAGEMENT_H_
