// The part of the probe `beans` that reads the pools of direct and mapped buffers.
#ifndef VMPULSE_JVM_PROBES_RUNTIME_BUFFER_POOLS_H_
#define VMPULSE_JVM_PROBES_RUNTIME_BUFFER_POOLS_H_

#include "jvm/jvmti/java_calls.h"
#include "jvm/probes/base/context.h"
#include "jvm/probes/base/polled_values.h"

namespace vmpulse::jvm {

class BufferPools {
 public:
  void Read(const Context& context, Java& java, PolledValues& out);

 private:
  bool has_used_beans_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_RUNTIME_BUFFER_POOLS_H_
