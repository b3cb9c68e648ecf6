// Runs the example VM with a folder of its own for the segment.
#ifndef VMPULSE_TESTS_LIBRARY_EXAMPLE_FIXTURE_H_
#define VMPULSE_TESTS_LIBRARY_EXAMPLE_FIXTURE_H_

#include <gmock/gmock.h>

#include <string>

#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"
#include "support/segments/render.h"

namespace vmpulse::test {

class ExampleVm : public testing::Test {
 protected:
  static std::string Shipped(const std::string& name) {
    return BuildPath("programs/" + name + ".vasm");
  }
  std::string Written(const std::string& text) const { return files_.Write("a.vasm", text); }

  [[nodiscard]] Command Environment() const {
    return {"env", "-u", "VMPULSE_ENABLE", "VMPULSE_DIR=" + segments_.path()};
  }
  [[nodiscard]] Command Dormant() const { return Environment() + Command{binary_}; }
  [[nodiscard]] Command Awake() const {
    return Environment() + Command{"VMPULSE_ENABLE=1", binary_};
  }
  [[nodiscard]] Command Disabled() const {
    return Environment() + Command{"VMPULSE_ENABLE=1", binary_ + "-disabled"};
  }

  // Runs the VM to its end, with counting enabled.
  Samples Counts(const Command& arguments, const std::string& expected_output) const {
    const Result result = Execute(Awake() + arguments);
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.errors, "");
    EXPECT_EQ(result.output, expected_output);
    return ReadFolder(segments_);
  }

  // `message` is what follows the file's name.
  void ExpectRefused(const Command& arguments, const std::string& message) const {
    const Result result = Execute(Dormant() + arguments);
    EXPECT_EQ(result.status, 1) << message;
    EXPECT_EQ(result.errors, arguments[0] + message + "\n");
  }

  const std::string binary_ = BuildPath("bin/vmpulse-example-vm");
  Scratch files_;
  Scratch segments_{"/dev/shm"};
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_LIBRARY_EXAMPLE_FIXTURE_H_
