// The part of the probe `beans` that reads the pools of direct and mapped buffers.
#ifndef VMPULSE_JVM_PROBES_BUFFER_POOLS_H_
#define VMPULSE_JVM_PROBES_BUFFER_POOLS_H_

#include "jvm/java_calls.h"
#include "jvm/readings.h"

namespace vmpulse::jvm {

void ReadBufferPools(const Vm& vm, Java& java, Readings& out);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BUFFER_POOLS_H_
