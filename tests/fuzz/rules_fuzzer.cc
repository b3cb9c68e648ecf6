// libFuzzer's way into FuzzRules.
#include <cstddef>
#include <cstdint>

#include "fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  vmpulse::test::FuzzRules({reinterpret_cast<const char*>(data), size});
  return 0;
}
