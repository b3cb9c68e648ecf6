// The part of the segment's header that describes the process.
#ifndef VMPULSE_WRITER_IDENTITY_H_
#define VMPULSE_WRITER_IDENTITY_H_

#include <cstdint>

#include "format/layout.h"
#include "writer/base/clock.h"

namespace vmpulse::segment {

// Fills in the name and where it came from. `vm_name` may be null.
void ChooseName(const char* vm_name, Header& header);

// Returns when the calling process was created, to the kernel's clock tick. If /proc cannot tell,
// returns the current time.
int64_t ProcessStartNs();

// Fills in the header of a new segment for the calling process, except for the name and `used`. It
// keeps a start time that is already set.
void DescribeProcess(Header& header);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_IDENTITY_H_
