// Who is writing: the part of the header that describes the process.
#ifndef VMPULSE_WRITER_IDENTITY_H_
#define VMPULSE_WRITER_IDENTITY_H_

#include <cstdint>

#include "format/layout.h"

namespace vmpulse::segment {

// Nanoseconds since the Unix epoch.
int64_t NowNs();

// Fills in the name and where it came from. `vm_name` may be null.
void ChooseName(const char* vm_name, Header& header);

// When the calling process was created, to the kernel's tick. The present if /proc does not say.
int64_t ProcessStartNs();

// Fills in everything else but `used`, for a new segment of the calling process. A start time that
// is there already stays.
void DescribeProcess(Header& header);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_IDENTITY_H_
