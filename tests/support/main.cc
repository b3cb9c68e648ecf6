#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1 max_success=200", 0);  // property tests repeat, unless told otherwise
  for (const char* name : {"VMPULSE_DIR", "VMPULSE_LISTEN_ADDRESS", "VMPULSE_NAME",
                           "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"}) {
    unsetenv(name);
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
