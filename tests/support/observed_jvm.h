// A real JVM with the agent in it.
#ifndef VMPULSE_TESTS_SUPPORT_OBSERVED_JVM_H_
#define VMPULSE_TESTS_SUPPORT_OBSERVED_JVM_H_

#include <functional>
#include <map>
#include <ostream>
#include <string>

#include "support/jvm.h"
#include "support/samples.h"
#include "support/scratch.h"

namespace vmpulse::test {

struct Setup {
  int jdk = 17;
  bool is_attached = false;
};
void PrintTo(const Setup& setup, std::ostream* out);

std::string JavaOf(int jdk);
std::string AgentPath();
std::string AgentFlag(const std::string& options);

// The lines "name value" that a workload printed.
std::map<std::string, double> Figures(const std::string& output);

struct Launch {
  std::string options;
  Command flags;
  std::function<void(Jvm&)> prepare;  // runs before an attach
};

// Its segment is in a folder of its own, it is polled often, and it has been polled once.
class ObservedJvm : private Scratch, public Jvm {
 public:
  explicit ObservedJvm(const Setup& setup, const Launch& launch = {});

  Result Attach(const std::string& options);

  // The segment as it is now, with what /proc says of the process.
  [[nodiscard]] Samples Read() const;
  // The same after a poll that began later than this call.
  [[nodiscard]] Samples ReadAfterPoll() const;

  // The segment alone.
  [[nodiscard]] Samples ReadCopy() const;

  [[nodiscard]] const std::string& folder() const { return path(); }
};

// Loads the JNI libraries of work.Natives.
void LoadNatives(Jvm& jvm);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_OBSERVED_JVM_H_
