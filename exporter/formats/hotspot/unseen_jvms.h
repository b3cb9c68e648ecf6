// Explains why the exporter finds no hsperfdata file for a running JVM. HotSpot gives no message
// when it cannot create one.
#ifndef VMPULSE_FORMATS_HOTSPOT_UNSEEN_JVMS_H_
#define VMPULSE_FORMATS_HOTSPOT_UNSEEN_JVMS_H_

#include <optional>
#include <string>

#include "procfs/process.h"

namespace vmpulse::hotspot {

// Returns the cause and the remedy, or nothing if the process is not a JVM. It reads the process's
// memory map, which is too costly for a scrape. It never quotes the JVM's arguments.
std::optional<std::string> ExplainUnseenJvm(const Process& process);

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_UNSEEN_JVMS_H_
