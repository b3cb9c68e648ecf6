// Explains why a running JVM has no hsperfdata that the exporter can find. HotSpot itself is
// silent.
#ifndef VMPULSE_SOURCES_HOTSPOT_UNSEEN_JVMS_H_
#define VMPULSE_SOURCES_HOTSPOT_UNSEEN_JVMS_H_

#include <optional>
#include <string>

#include "sources/process.h"

namespace vmpulse::hotspot {

// The cause and the remedy, or nothing if the process is no JVM. Reads the process's memory map,
// which is too costly for a scrape. Never quotes its arguments.
std::optional<std::string> ExplainUnseenJvm(const Process& process);

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_SOURCES_HOTSPOT_UNSEEN_JVMS_H_
