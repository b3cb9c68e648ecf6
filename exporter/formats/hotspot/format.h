// The hsperfdata file, in which every HotSpot JVM keeps its own counters by default.
#ifndef VMPULSE_FORMATS_HOTSPOT_FORMAT_H_
#define VMPULSE_FORMATS_HOTSPOT_FORMAT_H_

#include "formats/file_format.h"

namespace vmpulse::hotspot {

const FileFormat& PerfDataFormat();

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_FORMAT_H_
