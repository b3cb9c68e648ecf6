// Whether a JVM will take SIGQUIT as a request to listen, and where it will listen. The signal
// kills a process that has no handler for it, and makes a JVM that will not listen print its
// threads.
#ifndef VMPULSE_ATTACH_READINESS_H_
#define VMPULSE_ATTACH_READINESS_H_

#include <optional>
#include <string>

#include "formats/hotspot/jvm_process.h"
#include "procfs/process.h"

namespace vmpulse::attach {

struct Readiness {
  // The folder of the JVM's socket and trigger file, as the JVM sees it.
  std::string temp_folder;
  // If the JVM must not be signalled, the cause and the remedy.
  std::optional<std::string> why_no_signal;
  // Whether it has opened its socket before, or is opening it now.
  bool has_listener;
};

Readiness ReadinessOf(const Process& process, const Process::Status& status,
                      const hotspot::Mappings& files);

}  // namespace vmpulse::attach

#endif  // VMPULSE_ATTACH_READINESS_H_
