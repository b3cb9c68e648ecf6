// The two sources of revocations of biased locks. The JVM keeps no accurate count of them.
#ifndef VMPULSE_JVM_PROBES_LOCKING_REVOCATION_SOURCES_H_
#define VMPULSE_JVM_PROBES_LOCKING_REVOCATION_SOURCES_H_

#include <vmpulse/catalog.h>

#include <memory>
#include <optional>
#include <string_view>

#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {

struct Revocation {
  std::string_view class_name;
  std::optional<vmpulse_bulk_op> bulk;  // It is empty for the revocation of a single object.
};
using RevocationSink = void (*)(const Revocation& revocation);

// Returns the source for JDK 9 to 17, which reads the JVM's log from a file in memory.
std::unique_ptr<Probe> MakeRevocationLog(Context& context, RevocationSink sink);

// Returns the source for JDK 8, which reads flight recordings.
std::unique_ptr<Probe> MakeRevocationRecorder(Context& context, RevocationSink sink);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_LOCKING_REVOCATION_SOURCES_H_
