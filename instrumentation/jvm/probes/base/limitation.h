// Tells the exporter whether one of the limitations in format/agent_limitations.h is in force.
#ifndef VMPULSE_JVM_PROBES_BASE_LIMITATION_H_
#define VMPULSE_JVM_PROBES_BASE_LIMITATION_H_

#include <vmpulse/vmpulse.h>

#include "format/agent_limitations.h"

namespace vmpulse::jvm {

// The series exists only while the limitation is in force. Not thread-safe.
class LimitationFlag {
 public:
  explicit LimitationFlag(const Limitation& limitation) : name_(limitation.name) {}

  void Set(bool is_in_force);

 private:
  const char* name_;
  vmpulse_gauge gauge_{};
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_LIMITATION_H_
