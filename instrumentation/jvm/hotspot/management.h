// Access to the JVM's management beans.
//
// The beans come from the JDK's internal factory, which JNI may call. The public factory loads
// several hundred more classes, and the platform MBean server would start java.util.logging before
// the application has chosen its log manager.
#ifndef VMPULSE_JVM_HOTSPOT_MANAGEMENT_H_
#define VMPULSE_JVM_HOTSPOT_MANAGEMENT_H_

#include <string>
#include <vector>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// Returns one bean, such as the ThreadMXBean for "Thread". Returns null if the JVM has none.
jobject Bean(Java& java, const std::string& kind);

// Returns all beans of a kind, such as the MemoryPoolMXBeans for "MemoryPool".
std::vector<jobject> Beans(Java& java, const std::string& kind);

// Returns HotSpot's internal bean that counts safepoints.
jobject HotspotRuntime(Java& java);

std::string NameOfBean(Java& java, jobject bean);

// These call a getter of a bean.
double IntOf(Java& java, jobject bean, const char* getter);
double LongOf(Java& java, jobject bean, const char* getter);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_MANAGEMENT_H_
