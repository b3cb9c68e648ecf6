// A real JVM with the agent in it.
#ifndef VMPULSE_TESTS_SUPPORT_JVMS_OBSERVED_JVM_H_
#define VMPULSE_TESTS_SUPPORT_JVMS_OBSERVED_JVM_H_

#include <functional>
#include <map>
#include <ostream>
#include <string>

#include "support/jvms/jvm.h"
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

// Parses the lines "name value" that a workload printed.
std::map<std::string, double> Figures(const std::string& output);

struct Launch {
  std::string options;
  Command flags;
  std::function<void(Jvm&)> prepare;  // runs before an attach
  Command first_flags;                // come before the agent's flag, and `flags` after it
};

// The segment is in a folder of its own, and the agent polls every 50 ms. The constructor returns
// after the first poll.
class ObservedJvm : private Scratch, public Jvm {
 public:
  explicit ObservedJvm(const Setup& setup, const Launch& launch = {});

  Result Attach(const std::string& options);

  // Reads the segment as it is now, with what /proc says of the process.
  [[nodiscard]] Samples Read() const;
  // Like Read, but first waits for a whole poll that begins after this call.
  [[nodiscard]] Samples ReadAfterPoll() const;

  // Reads a copy of the segment, and so nothing from /proc.
  [[nodiscard]] Samples ReadCopy() const;

  [[nodiscard]] const std::string& folder() const { return path(); }
};

// Loads the JNI libraries of work.Natives.
void LoadNatives(Jvm& jvm);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_JVMS_OBSERVED_JVM_H_
