// Passes each stack trace that the probe `exceptions` counts on to other probes.
#ifndef VMPULSE_JVM_PROBES_EXCEPTIONS_CAPTURES_H_
#define VMPULSE_JVM_PROBES_EXCEPTIONS_CAPTURES_H_

#include <jni.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jvm/jvmti/event.h"
#include "jvm/probes/base/context.h"

namespace vmpulse::jvm {

// An exception that the calling thread is constructing. Its message is not set yet.
struct Capture {
  JNIEnv* env;
  jobject exception;
  std::string_view signature;  // That of its class.
  jint frames;                 // Those in its stack trace.
};

struct Captures {
  explicit Captures(Context& /*context*/) {}

  // Whether the probe is on that sends the event.
  static bool AreCounted(const Options& options) {
    return options.mode(probe::exceptions) != ProbeMode::kOff;
  }

  Event<const Capture&> event{[](bool) {}};
};

// Where an exception is being made.
struct Making {
  // Throws Error.
  Making(const Vm& vm, const Capture& capture);

  // Whether the exception is of this class or of a subclass. The name has slashes.
  [[nodiscard]] bool IsA(std::string_view type) const;

  std::vector<std::string> types;  // Its class and all superclasses.
  Stack stack;
  size_t depth = 0;  // That of the first frame below its constructors.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_EXCEPTIONS_CAPTURES_H_
