// What must hold for any input. Each target throws if it does not.
#ifndef VMPULSE_TESTS_FUZZ_TARGETS_H_
#define VMPULSE_TESTS_FUZZ_TARGETS_H_

#include <string_view>

namespace vmpulse::test {

// These take a file, or two joined as by `cat`: the second is what the first has become by the
// next scrape.
void FuzzSegment(std::string_view input);
void FuzzPerfData(std::string_view input);

// Takes a list of the agent's options.
void FuzzOptions(std::string_view input);

// Takes a rule file for MBeans, or a pattern or an ObjectName from one.
void FuzzRules(std::string_view input);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_FUZZ_TARGETS_H_
