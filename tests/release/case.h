// One case of a release: what a user does, and what that must show. README.md lists the steps.
#ifndef VMPULSE_TESTS_RELEASE_CASE_H_
#define VMPULSE_TESTS_RELEASE_CASE_H_

#include <optional>
#include <string>
#include <string_view>

#include "support/child.h"
#include "support/jvms/jvm.h"
#include "support/pki.h"
#include "support/scratch.h"

namespace vmpulse::test {

// Has a folder and a loopback port of its own. Its server and its JVM end with it.
class ReleaseCase {
 public:
  // `release` is the name of the release's folder. Runs its setup.sh.
  ReleaseCase(std::string release, const Pki& pki);

  // Runs one line of the case. If the line does not hold, the test fails fatally.
  void RunStep(std::string_view line);

 private:
  [[nodiscard]] Command Shell(const std::string& script) const;
  void RunCommand(const std::string& script);
  void StartServer(const std::string& command);
  void StartJvm(const std::string& command);
  [[nodiscard]] bool OutputMatches(const std::string& pattern) const;
  void ExpectSamples(const std::string& file) const;

  std::string release_;
  Scratch folder_;
  std::string address_;
  Command variables_;  // Each is NAME=VALUE.
  std::string last_script_;
  std::string output_;  // Both outputs of the last command.
  std::optional<Child> server_;
  std::optional<Jvm> jvm_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_RELEASE_CASE_H_
