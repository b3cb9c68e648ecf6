// The files that libvmpulse and the agent write. docs/contributors/segment-format.md describes
// them.
#ifndef VMPULSE_FORMATS_SEGMENT_FORMAT_H_
#define VMPULSE_FORMATS_SEGMENT_FORMAT_H_

#include "formats/file_format.h"

namespace vmpulse {

const FileFormat& SegmentFormat();

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_FORMAT_H_
