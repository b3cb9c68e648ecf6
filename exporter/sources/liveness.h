// Asking a file whether its writer lives. Both ways work across PID namespaces, after kill -9 and
// under SIGSTOP.
#ifndef VMPULSE_SOURCES_LIVENESS_H_
#define VMPULSE_SOURCES_LIVENESS_H_

#include <string>

#include "model/vm.h"

namespace vmpulse {

struct LifeSign {
  Liveness liveness;
  std::string why_unknown;
};

// `fd` must be open for reading only.
LifeSign ProbeLiveness(Source source, int fd);

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_LIVENESS_H_
