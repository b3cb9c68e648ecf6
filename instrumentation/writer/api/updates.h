// Atomic adds to a cell's shared word. They use no thread-local variable, so they cannot make the
// dynamic loader call malloc.
#ifndef VMPULSE_WRITER_API_UPDATES_H_
#define VMPULSE_WRITER_API_UPDATES_H_

#include <cstdint>

namespace vmpulse::segment {

void AddSharedInteger(uint32_t cell, uint64_t amount);
void AddSharedReal(uint32_t cell, double amount);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_API_UPDATES_H_
