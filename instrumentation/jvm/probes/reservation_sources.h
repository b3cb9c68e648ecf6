// The two ways to learn of revocations of biased locks. The JVM keeps no true count of them.
#ifndef VMPULSE_JVM_PROBES_RESERVATION_SOURCES_H_
#define VMPULSE_JVM_PROBES_RESERVATION_SOURCES_H_

#include <vmpulse/catalog.h>

#include <memory>
#include <optional>
#include <string_view>

#include "jvm/probes/probe.h"

namespace vmpulse::jvm {

struct Revocation {
  std::string_view class_name;
  std::optional<vmpulse_bulk_op> bulk;  // or else of one object
};
using RevocationSink = void (*)(const Revocation& revocation);

// JDK 9 to 17: reads the JVM's log from a file in memory.
std::unique_ptr<Probe> MakeRevocationLog(Context& context, RevocationSink sink);

// JDK 8: reads flight recordings.
std::unique_ptr<Probe> MakeRevocationRecorder(Context& context, RevocationSink sink);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_RESERVATION_SOURCES_H_
