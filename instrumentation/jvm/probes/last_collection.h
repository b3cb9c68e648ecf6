// The JVM's record of a collector's last collection.
#ifndef VMPULSE_JVM_PROBES_LAST_COLLECTION_H_
#define VMPULSE_JVM_PROBES_LAST_COLLECTION_H_

#include <optional>
#include <vector>

#include "jvm/java_calls.h"

namespace vmpulse::jvm {

struct Collection {
  double number;  // among its collector's, from 1
  double end_ms;
  // Bytes in use, in the order of the pools' beans.
  std::vector<double> before;
  std::vector<double> after;
};

// Nothing if there has been none. It takes LoadExtensions first, and one thread at a time.
std::optional<Collection> LastCollection(const Vm& vm, Java& java, jobject collector,
                                         size_t pool_count);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_LAST_COLLECTION_H_
