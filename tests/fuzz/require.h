// A check that needs no test framework. GoogleTest reports the exception, and libFuzzer the abort.
#ifndef VMPULSE_TESTS_FUZZ_REQUIRE_H_
#define VMPULSE_TESTS_FUZZ_REQUIRE_H_

#include <stdexcept>
#include <string>
#include <string_view>

namespace vmpulse::test {

inline void Require(bool holds, std::string_view fault, std::string_view where = {}) {
  if (!holds) throw std::logic_error(std::string(fault).append(": ").append(where));
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_FUZZ_REQUIRE_H_
