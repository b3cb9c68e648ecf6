// Tells whether the JDK will itself catch an exception that it is about to throw.
#ifndef VMPULSE_JVM_PROBES_EXCEPTIONS_JDK_HANDLERS_H_
#define VMPULSE_JVM_PROBES_EXCEPTIONS_JDK_HANDLERS_H_

#include <jvmti.h>

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "jvm/probes/exceptions/captures.h"

namespace vmpulse::jvm {

// Thread-safe. It needs the capabilities to get bytecodes and constant pools.
class JdkHandlers {
 public:
  explicit JdkHandlers(const Vm& vm) : vm_(vm) {}

  // Looks at the JDK's frames between the exception's constructors and its site. Throws Error.
  bool Swallow(JNIEnv* env, Making& making);

 private:
  // A handler that never looks at its exception, and after which the method can return.
  struct Swallower {
    jlocation start;
    jlocation end;
    std::string type;
  };
  using Swallowers = std::vector<Swallower>;

  const Swallowers& Of(JNIEnv* env, jmethodID method);
  Swallowers Analyse(JNIEnv* env, jmethodID method) const;

  const Vm& vm_;
  std::mutex mutex_;
  std::unordered_map<jmethodID, Swallowers> methods_;  // No entry is ever changed or removed.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_EXCEPTIONS_JDK_HANDLERS_H_
