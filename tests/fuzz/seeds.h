// The inputs that the fuzzers start from: the fixtures, and small files, in which a mutation
// matters more.
#ifndef VMPULSE_TESTS_FUZZ_SEEDS_H_
#define VMPULSE_TESTS_FUZZ_SEEDS_H_

#include <map>
#include <string>

namespace vmpulse::test {

using Seeds = std::map<std::string, std::string>;  // by file name

// For a name that scripts/fuzz takes, with the findings that were kept. `tests` is that folder.
Seeds SeedsOf(const std::string& target, const std::string& tests);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_FUZZ_SEEDS_H_
