// Atomic adds to the cells that all threads share. They touch no thread-local, and so cannot make
// the loader call malloc.
#ifndef VMPULSE_WRITER_UPDATES_H_
#define VMPULSE_WRITER_UPDATES_H_

#include <cstdint>

namespace vmpulse::segment {

void AddSharedInteger(uint32_t cell, uint64_t amount);
void AddSharedReal(uint32_t cell, double amount);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_UPDATES_H_
