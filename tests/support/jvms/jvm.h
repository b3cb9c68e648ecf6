// A real JVM that runs tests/agent/java/Subject.java.
#ifndef VMPULSE_TESTS_SUPPORT_JVMS_JVM_H_
#define VMPULSE_TESTS_SUPPORT_JVMS_JVM_H_

#include <string>

#include "support/child.h"
#include "support/paths.h"
#include "support/samples.h"

namespace vmpulse::test {

// The arguments that make `java` run that program.
Command SubjectArguments();

// The constructor returns once the program is ready for commands.
class Jvm : public Child {
 public:
  // `java` is the whole command up to the class path.
  explicit Jvm(const Command& java = {DefaultJava()}, const Command& arguments = {});
  ~Jvm();
  Jvm(const Jvm&) = delete;
  Jvm& operator=(const Jvm&) = delete;

  // Has the program run one command, and returns what it printed.
  std::string Do(const std::string& command);

  // The labels that select this JVM's series, unless it is in a PID namespace of its own.
  [[nodiscard]] Labels labels() const { return {{"pid", std::to_string(pid())}}; }
  [[nodiscard]] std::string PerfDataPath() const;
  // Where it listens once something has attached to it.
  [[nodiscard]] std::string SocketPath() const;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_JVMS_JVM_H_
