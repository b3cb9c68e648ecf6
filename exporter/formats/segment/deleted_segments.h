// Explains why a search cannot find the segment of a running VM.
#ifndef VMPULSE_FORMATS_SEGMENT_DELETED_SEGMENTS_H_
#define VMPULSE_FORMATS_SEGMENT_DELETED_SEGMENTS_H_

#include <optional>
#include <string>

#include "procfs/process.h"

namespace vmpulse {

// Returns the cause and the remedy if the process writes a segment that has been deleted. It reads
// the process's memory map, which is too costly for a scrape.
std::optional<std::string> ExplainDeletedSegment(const Process& process);

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_DELETED_SEGMENTS_H_
