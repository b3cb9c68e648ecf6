// The JVM's record of a collector's last collection.
#ifndef VMPULSE_JVM_PROBES_MEMORY_LAST_COLLECTION_H_
#define VMPULSE_JVM_PROBES_MEMORY_LAST_COLLECTION_H_

#include <optional>
#include <vector>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

struct Collection {
  double number;  // It counts the collections of one collector, from 1.
  double end_ms;
  // Bytes in use, in the order of the pools' beans.
  std::vector<double> before;
  std::vector<double> after;
};

// Loads the native library and initialises the classes that LastCollection needs.
void PrepareLastCollection(const Vm& vm, Java& java);

// Returns nothing if the collector has not run yet. Only one thread at a time may call this.
std::optional<Collection> LastCollection(const Vm& vm, Java& java, jobject collector,
                                         size_t pool_count);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_MEMORY_LAST_COLLECTION_H_
